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
    """The features or classes that a sentence names. "Petal width" names `petal_width` alone."""
    found, rest = [], words.replace("_", " ")
    for name in sorted(filter(None, names), key=len, reverse=True):
        spelled = re.escape(name.lower().replace("_", " "))
        rest, times = re.subn(rf"(?<!\w){spelled}(?:'?s)?(?!\w)", " ", rest, count=1)
        found += [name] * times
    return found
