"""The bot's own code, as a cell that runs by itself."""

import ast
import inspect
from collections.abc import Callable
from importlib import import_module
from typing import Any

from bot.models.family import Section


def method(*functions: Callable[..., Any]) -> Section:
    """These functions of `bot.ml`, after all that they use."""
    imports: set[str] = set()
    definitions: list[str] = []
    seen: set[tuple[str, str]] = set()

    def add(module: str, names: set[str]) -> None:
        text = inspect.getsource(import_module(module))
        for node in ast.parse(text).body:
            for name in sorted(_defined(node) & names):
                if (module, name) in seen:
                    continue
                seen.add((module, name))
                if isinstance(node, ast.ImportFrom) and (node.module or "").startswith("bot."):
                    add(node.module or "", {name})
                elif isinstance(node, ast.ImportFrom):
                    imports.add(f"from {node.module} import {name}")
                elif isinstance(node, ast.Import):
                    imports.add(ast.unparse(node))
                else:
                    add(module, {it.id for it in ast.walk(node) if isinstance(it, ast.Name)})
                    first = min(it.lineno for it in [node, *getattr(node, "decorator_list", [])])
                    definitions.append("\n".join(text.splitlines()[first - 1 : node.end_lineno]))

    for function in functions:
        add(function.__module__, {function.__name__})
    code = "\n\n\n".join(["\n".join(sorted(imports)), *definitions])
    return "## The method\n\nThis is the code that the bot itself runs.", code


def _defined(node: ast.stmt) -> set[str]:
    match node:
        case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
            return {name}
        case ast.Assign(targets=[ast.Name(id=name)]):
            return {name}
        case ast.Import(names=aliases) | ast.ImportFrom(names=aliases):
            return {alias.asname or alias.name for alias in aliases}
    return set()
