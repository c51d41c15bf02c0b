"""The base of every table in the config."""

import re
from difflib import get_close_matches
from typing import Any

from pydantic import AfterValidator, BaseModel, ConfigDict, model_validator


class Section(BaseModel):
    """A table that refuses unknown keys, and suggests the nearest known one."""

    model_config = ConfigDict(frozen=True, hide_input_in_errors=True)

    @model_validator(mode="before")
    @classmethod
    def _known_keys_only(cls, table: Any) -> Any:
        for key in table if isinstance(table, dict) else ():
            if key not in cls.model_fields:
                nearest = get_close_matches(key.lower(), cls.model_fields, 1, cutoff=0)[0]
                raise ValueError(f'unknown key "{key}". Did you mean "{nearest}"?')
        return table


def matching(pattern: str, advice: str) -> AfterValidator:
    """Refuse other text with this advice. Pydantic's own message would show the pattern."""

    def check(text: str) -> str:
        if not re.fullmatch(pattern, text):
            raise ValueError(advice)
        return text

    return AfterValidator(check)
