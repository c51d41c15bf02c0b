"""The arguments that several commands share. Use each as a parameter's annotation."""

from typing import Annotated

from bot import limits
from bot.ml.fit import Kind
from bot.services.arguments import number, one_of, several, whole, yes_or_no
from bot.services.declaration import Option
from bot.services.sources import set_names


def _above_zero(text: str) -> float:
    try:
        return number(1e-300, 1e300)(text)
    except ValueError:
        raise ValueError("a number above 0") from None


def _share(text: str) -> float:
    try:
        value = number()(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    except ValueError:
        value = 0
    if not 0 < value < 1:
        raise ValueError("a share between 0 and 1, such as 0.3 or 30%")
    return value


def _name(text: str) -> str:
    if not text.strip():
        raise ValueError("a name")
    return text


Data = Annotated[str, Option("Points, or the name of a data set", suggest=set_names)]
Degree = Annotated[
    int | None,
    Option("Adds powers and products of the features, up to this degree", whole(1, limits.DEGREE)),
]
L2 = Annotated[
    float | None, Option("The penalty λ on large weights; scikit-learn's C is 1/λ", number(0, 1e15))
]
Scale = Annotated[
    bool | None,
    Option(
        "`yes` standardises each term, so that `l2=` and descent treat all terms alike",
        yes_or_no,
        suggest=lambda _: ("yes", "no"),
    ),
]
Solver = Annotated[
    str | None,
    Option(
        "`gd` or `sgd` for gradient descent; `exact` goes straight to the best fit",
        one_of("exact", "gd", "sgd"),
        suggest=lambda _: ("exact", "gd", "sgd"),
    ),
]
Lr = Annotated[float | None, Option("The learning rate of gradient descent", _above_zero)]
Steps = Annotated[int | None, Option("How many updates to make", whole(1, limits.STEPS))]
Seed = Annotated[int | None, Option("The same seed repeats a random run", whole(0, 2**32 - 1))]
K = Annotated[int | None, Option("The number of clusters", whole(1, limits.CLASSES))]
Label = Annotated[str, Option("The column to predict, by name or number", _name)]
Features = Annotated[
    tuple[str, ...],
    Option("The columns to learn from, by name or number", several(_name), many=True),
]
Test = Annotated[float | None, Option("The share of points to hold out, such as 0.3", _share)]
Threshold = Annotated[
    float | None, Option("The probability from which a point counts as positive", _share)
]
Multi = Annotated[
    str | None,
    Option(
        "For three classes or more: `ova` (one-vs-all) or `softmax`",
        one_of("ova", "ovr", "one-vs-all", "softmax"),
        suggest=lambda _: ("ova", "softmax"),
    ),
]
Positive = Annotated[str, Option("Which of two classes the probability is of", _name)]


def classifier(multi: str | None) -> Kind:
    """The kind of model that `multi=` asks for."""
    return Kind.SOFTMAX if multi == "softmax" else Kind.LOGISTIC
