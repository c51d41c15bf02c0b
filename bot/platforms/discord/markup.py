"""The bot's text as Discord's Markdown: code spans stay code, and all else stays text."""

import re

from bot.text import code, spans

_BREAK = "\u200b"  # has no width, and keeps backticks apart
# A backslash would become part of a link. In angle brackets a link needs none, and Discord does
# not visit it for a preview, which matters for personal ones.
_LINK = re.compile(r"(https?://[^\s<>`\"]*[^\s<>`\"'.,:;!?)\]])")
_SPECIAL = re.compile(r"[\\*_~`|<\[]|:(?=[\w+-]+:)|@(?=everyone|here)")
_LINE_START = re.compile(r"^([ \t]*)([#>+-]|\d+\.(?=\s))", re.M)


def markdown(text: str) -> str:
    shown = ""
    for is_code, piece in spans(text):
        if is_code:
            shown += _BREAK * shown.endswith("`") + _code(piece)
        else:
            shown += _escape(piece)
    return shown


def with_slashes(text: str, prefix: str) -> str:
    """Respell the commands in code spans, for where typed ones cannot be read."""
    return "".join(
        code(re.sub(rf"\A{re.escape(prefix)}(?=\w)", "/", piece)) if is_code else piece
        for is_code, piece in spans(text)
    )


def _escape(text: str) -> str:
    pieces = _LINK.split(text)
    pieces[::2] = [_SPECIAL.sub(r"\\\g<0>", piece) for piece in pieces[::2]]
    pieces[1::2] = [f"<{link}>" for link in pieces[1::2]]
    return _LINE_START.sub(lambda start: f"{start[0][:-1]}\\{start[0][-1]}", "".join(pieces))


def _code(text: str) -> str:
    text = re.sub("`(?=`)", f"`{_BREAK}", text)
    if "\n" in text:
        return f"```\n{text}\n```"
    return f"`` {text} ``" if "`" in text else f"`{text}`"
