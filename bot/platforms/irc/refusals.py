"""The ways in which servers refuse a message, and what the operator and the learner can do."""

import re
from typing import NamedTuple

from bot.platforms.irc.connection import Event

THROTTLE_SECONDS = 5.0
NEW_TARGET_SECONDS = 61.0  # Solanum allows one more person a minute
VOICE = (
    "give me voice in {channel} with /mode {channel} +v {me}, and have ChanServ do so at each join"
)
ACCOUNT = "register an account for me, and give its password as docs/irc.md shows"
_THROTTLED = re.compile(r"Message to (\S+) throttled due to flooding")
_NOT_SENT = "I could not send you a private message"


class Refusal(NamedTuple):
    """The texts may name {channel}, {me} and the learner's {nick}."""

    remedy: str  # for the operator
    advice: str = ""  # for the learner
    wait: float = 0.0  # seconds until another try, or 0 if waiting does not help
    in_turn: bool = False  # only one person gets through after each wait


def refused_target(event: Event) -> str | None:
    """The nick or channel that an error names. It is a refusal if a message to it is under way."""
    if event.command == "NOTICE" and "!" not in event.source:
        return match[1] if (match := _THROTTLED.search(event.text)) else None
    is_error = re.fullmatch(r"[459]\d\d|707|716", event.command)
    return event.arguments[1] if is_error and len(event.arguments) > 2 else None


def explain(event: Event, *, private: bool) -> Refusal:
    match event.command, private:
        case ("NOTICE", _) | ("707" | "439", False):
            return Refusal(VOICE, wait=THROTTLE_SECONDS)
        case "707" | "439", True:
            advice = (
                "this server makes me wait before I write to you in private. Send me any private "
                "message, such as /msg {me} hi, and I will try again at once."
            )
            return Refusal(VOICE, advice, NEW_TARGET_SECONDS, in_turn=True)
        case code, False:
            advice = (
                "I may not speak in {channel} just now, so you did not get my answer. Ask me here "
                "in private, or ask a channel operator to give me voice."
            )
            remedy = ACCOUNT if code in ("415", "477") else f"lift +m or the ban, or {VOICE}"
            return Refusal(remedy, advice)
        case "401", _:
            return Refusal("they have left, so there is nothing to mend")
        case "486" | "477", _:
            advice = (
                f"{_NOT_SENT}: you accept them only from people with an account. Type "
                "/mode {nick} -R and then ask me again."
            )
            return Refusal(ACCOUNT, advice)
        case "716", _:
            advice = (
                f"{_NOT_SENT}: you accept them only from people on your list. Type "
                "/quote ACCEPT {me} and then ask me again."
            )
            return Refusal("they must allow my messages, with /quote ACCEPT {me}", advice)
        case _:
            advice = (
                f"{_NOT_SENT}: the server refused it. Check that your settings allow private "
                "messages and ask me again, or tell a mentor."
            )
            return Refusal(f"they may block private messages; if not, {ACCOUNT}", advice)
