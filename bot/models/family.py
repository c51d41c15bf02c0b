"""What every kind of model can do, and the further things that only some can."""

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, ClassVar, Protocol, runtime_checkable

from bot.core.messages import Result
from bot.datasets import Dataset, Task
from bot.ml.descent import Descent
from bot.ml.functions import Array
from bot.ml.prediction import Prediction
from bot.models.options import DescentOptions
from bot.plots import Bars

if TYPE_CHECKING:
    from bot.models.model import Model

USUAL = {Task.CLASSIFY: "logistic", Task.REGRESS: "linear", Task.CLUSTER: "kmeans"}

Values = dict[str, Any]  # of plain JSON types
Section = tuple[str, str]  # of a notebook: Markdown, and the code that follows it


@dataclass(frozen=True, slots=True)
class Cost:
    seconds: float  # roughly, and on the slow side
    what: str  # to go before "would take about 12 seconds"
    advice: str = "Try less data."


@dataclass(frozen=True, slots=True)
class Explanation:
    working: str  # to follow the verdict: "(4.5, 1) is red: …"
    further: str = ""
    bars: Bars | None = None  # without them, the point is marked on the model's usual picture
    values: Values = field(default_factory=dict)


class Fitted(Protocol):
    """What a family has learned. In each method, `model` holds this fit and its data."""

    family: "Family"
    options: Any  # with what the fit itself chose filled in
    run: Descent | None = None  # only a new fit by gradient descent has its history
    diverged: bool = False  # descent left it here, at a learning rate that was too high
    grid_size: int = 128  # the points along each axis that it takes to draw its regions

    def predict(self, x: Array) -> Prediction: ...

    def describe(self, model: "Model") -> Result:
        """The reply to a new fit. `training.describe` lays out most."""

    def explain(self, model: "Model", point: Array) -> Explanation: ...

    def stored(self) -> Values:
        """What `Family.restore` needs beside the data and the options."""
        return {}

    def values(self, model: "Model") -> Values:
        """Its own numbers for scripts and lessons, beside the scores that any model has."""
        return {}

    def written(self, model: "Model") -> list[str]:
        """Its formulas or rules, if it has any."""
        return []

    def features_used(self) -> set[int] | None:
        """The only features that its answers depend on, if it can leave some out."""
        return None

    def warning(self, model: "Model") -> str:
        """What must be said wherever it is scored, such as that an option does nothing."""
        return ""


class Family(Protocol):
    """A kind of model. Subclass it in a module of `families`, and `model=` takes its name."""

    name: ClassVar[str]
    called: ClassVar[str]  # in a sentence: "a decision tree"
    tasks: ClassVar[frozenset[Task]]
    Options: ClassVar[type[Any]]  # a frozen dataclass, each field annotated with an `Option`
    library: ClassVar[str] = "plain numpy"  # what its notebook uses
    fallback: ClassVar[str] = ""  # the family that takes over for an option that this one lacks

    def cost(self, data: Dataset, options: Any) -> Cost:
        """To refuse a fit before it starts. It may also raise `UserError`."""

    def fit(self, data: Dataset, options: Any) -> Fitted: ...

    def restore(self, stored: Values, data: Dataset, options: Any) -> Fitted:
        """The reverse of `Fitted.stored`. Like `cost`, it runs outside the workers: be quick."""

    def notebook(self, model: "Model") -> tuple[list[Section], list[str]]:
        """The cells that go on from `X` and `y`, and the names of the values that they set."""

    def configure(self, options: Any, typed: Values, varied: str = "") -> Any:
        """The options with some that were typed. In a comparison, one of them is `varied`."""
        return replace(options, **typed)

    def usual_comparison(self, data: Dataset) -> dict[str, tuple[Any, ...]]:
        """The option that a bare `!compare` varies, with its values, on data without classes."""
        return {"model": (USUAL[data.task], self.name)}


@runtime_checkable
class TakesSteps(Protocol):
    """A family for `!step` and `!animate`."""

    def step(self, model: "Model", options: DescentOptions) -> tuple[Result, Values]:
        """One update, and the `Model.walk` from which the next goes on."""

    def animate(self, model: "Model", options: DescentOptions) -> Result: ...


@runtime_checkable
class TakesWeights(Protocol):
    """A family for `!try` and `!surface`."""

    def try_weights(
        self, data: Dataset, mine: "Model | None", degree: int | None, w: Array, b: Array
    ) -> Result:
        """Score the given weights on the data. `mine` is the model that it came from, if any."""

    def surface(self, model: "Model", options: DescentOptions) -> Result: ...
