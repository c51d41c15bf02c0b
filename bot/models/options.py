"""The options that several families or commands share."""

from dataclasses import dataclass

from bot import limits
from bot.core.options import Option, number, one_of, whole, yes_or_no


def _above_zero(text: str) -> float:
    try:
        return number(1e-300, 1e300)(text)
    except ValueError:
        raise ValueError("a number above 0") from None


DEGREE = Option(
    "Adds powers and products of the features, up to this degree", whole(1, limits.DEGREE)
)
L2 = Option("The penalty λ on large weights; scikit-learn's C is 1/λ", number(0, 1e15))
SCALE = Option(
    "`yes` standardises each term, so that `l2=` and descent treat all terms alike",
    yes_or_no,
    suggest=lambda _: ("yes", "no"),
)
SOLVER = Option(
    "`gd` or `sgd` for gradient descent; `exact` goes straight to the best fit",
    one_of("exact", "gd", "sgd"),
    suggest=lambda _: ("exact", "gd", "sgd"),
)
LR = Option("The learning rate of gradient descent", _above_zero)
STEPS = Option("How many updates to make", whole(1, limits.STEPS))
SEED = Option("The same seed repeats a random run", whole(0, 2**32 - 1))
K = Option("The number of clusters", whole(1, limits.CLASSES))


@dataclass(frozen=True, slots=True)
class DescentOptions:
    """What was typed for `!step`, `!animate` or `!surface`. None leaves the choice to the model."""

    lr: float | None = None
    steps: int | None = None
    w: tuple[float, ...] | None = None
    b: float | None = None

    @property
    def placed(self) -> bool:
        return self.w is not None or self.b is not None
