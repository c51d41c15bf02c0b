"""The secret part of a link. Whoever holds one may open what it names, so no log keeps one."""

import re
import secrets
import string

PAGE_LENGTH = 22  # 131 bits
FILE_LENGTH = 14  # 83 bits: it opens one picture, and an IRC line is short
PAGE = f"[A-Za-z0-9]{{{PAGE_LENGTH}}}"
FILE = f"[A-Za-z0-9]{{{FILE_LENGTH}}}"
_IN_LINK = re.compile(rf"(/(?:log|board|report)/){PAGE}\b")


def new(length: int) -> str:
    """Letters and digits only: chat clients take `_` for markup and drop a final `-`."""
    return "".join(secrets.choice(string.ascii_letters + string.digits) for _ in range(length))


def redacted(text: str) -> str:
    """The text, with the secret taken out of any link to one of the bot's pages."""
    return _IN_LINK.sub(lambda link: f"{link[1]}…", text)
