"""Jobs that answer a question about a fitted model, each from an `Inquiry` to a `Result`.

Each answers for every family, if only with the reason why the question does not apply.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from bot.models.model import Model
from bot.models.wording import capitalised


@dataclass(frozen=True, slots=True)
class Inquiry:
    model: Model
    words: str = ""  # the question, in lower case, which may single out a feature or a part
    point_names: Sequence[str] = ()  # one for each point, where they have names of their own

    def mentions(self, pattern: str) -> bool:
        return bool(re.search(rf"\b(?:{pattern})", self.words))

    @property
    def family(self) -> str:
        """To open a sentence: "A decision tree"."""
        return capitalised(self.model.family.called)


def named_in(words: str, names: Sequence[str]) -> list[str]:
    """The features or classes that a sentence names best: "bill depth" is `bill_depth_mm`."""
    said = _stems(words)
    fits = {name: (len(_stems(name) & said), _stems(name) <= said) for name in names if name}
    best = max(fits.values(), default=(0, False))
    return [name for name, fit in fits.items() if fit == best and fit[0]]


def _stems(text: str) -> set[str]:
    return {word.removesuffix("s") or word for word in re.findall(r"[^\W_]+", text.lower())}
