"""Something found in a learner's code: a hint for now, and a fix for when they ask."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from bot.text import clip, from_markdown, one_line


@dataclass(frozen=True, slots=True)
class Finding:
    name: str
    hint: str
    fix: str = ""
    line: str = ""  # their own text
    number: str = ""  # of the line, if a traceback gave it

    @classmethod
    def of(
        cls, name: str, entry: Mapping[str, Any], parts: Mapping[str, object], line: str = ""
    ) -> Self:
        """From a table's entry. Their words go in last, so that they are never read as markup."""

        def filled(text: str) -> str:
            return re.sub(
                r"\{(\w+)\}",
                lambda key: clip(one_line(str(parts[key[1]])), 70),
                from_markdown(text),
            )

        return cls(name, filled(entry["hint"]), filled(entry.get("fix", "")), line)
