"""Write what the docs take from the bot itself: `.venv/bin/python -m docs.make`."""

import json
import shutil
import subprocess
import sys
from pathlib import Path
from typing import get_args

from bot.core import registry
from bot.core.declaration import Command, Group
from bot.text import from_markdown, spans

DOCS = Path(__file__).parent


def markdown(text: str) -> str:
    return "".join(f"`{piece}`" if is_code else piece for is_code, piece in spans(text))


def section(command: Command) -> str:
    parts = [f"### `{command.usage}`", markdown(f"{command.summary} {command.details}".strip())]
    parameters = [(p.name.upper(), p) for p in [command.text] if p]
    parameters += [(f"{name}=", p) for name, p in command.options.items()]
    rows = [f"- `{name}`: {markdown(from_markdown(p.option.help))}" for name, p in parameters]
    examples = ", ".join(f"`{example.line}`" for example in command.examples)
    return "\n\n".join(filter(None, [*parts, "\n".join(rows), f"Try {examples}."]))


def reference() -> str:
    parts = [
        "# Commands",
        "<!-- Made from the commands' declarations by docs/make.py. -->",
        "Options are `key=value`, anywhere in the line. Put a value that has spaces in quotes. On "
        "Discord each command is also a slash command.",
    ]
    for group in get_args(Group):
        parts.append(f"## {group}")
        parts += [section(each) for each in registry.load().values() if each.group == group]
    return "\n\n".join(parts) + "\n"


if __name__ == "__main__":
    (DOCS / "commands.md").write_text(reference(), "utf-8")
    say = [sys.executable, "-m", "bot", "say", "--json", "!train flowers", "!predict 4.5 1"]
    shutil.copy(
        json.loads(subprocess.check_output(say).splitlines()[-1])["image"], DOCS / "flowers.png"
    )
