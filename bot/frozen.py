"""Values that nobody changes, for the types that every message makes several of."""

from dataclasses import dataclass, field
from typing import TypeVar, dataclass_transform

T = TypeVar("T")


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def frozen(kind: type[T]) -> type[T]:
    """A dataclass that mypy keeps frozen. One frozen at run time takes far longer to make."""
    return dataclass(slots=True, unsafe_hash=True)(kind)
