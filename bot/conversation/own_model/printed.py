"""Finding a number, as a learner typed it, in what the bot printed."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal

from bot.conversation.english import compiled
from bot.conversation.own_model.meanings import MEANINGS, Value, fields_of, numbers_in
from bot.core.messages import Reply
from bot.text import plain

# Not the 1 of x1 or #1. Unlike a typed list of numbers, a reply has commas between thousands.
_DIGITS = r"(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+(?:\.\d+)?|\.\d+)(?:e-?\d{1,3})?"
NUMERAL = re.compile(rf"(?<![\w.#])-?{_DIGITS}(?: ?%| percent)?(?![\w²³])")


def amount(numeral: str) -> Decimal:
    return Decimal(re.sub(r"[, %]|percent", "", numeral))


def rounds_to(numeral: str, value: float) -> bool:
    """Whether the value, rounded or cut short, may be written so. The sign does not count."""
    typed = abs(amount(numeral))
    step = float(Decimal(1).scaleb(int(typed.as_tuple().exponent)))
    size = abs(value) * (100 if numeral.endswith("%") else 1)
    if typed < 10 and step == 1:  # a bare 3 is a count, and no way to write 3.14
        return abs(size - float(typed)) < 1e-3
    cut = 0.9999 if len(typed.as_tuple().digits) > 1 else 0.5001  # 0.3 is no way to write 0.37
    return -0.5001 * step <= size - float(typed) < cut * step


def find(numeral: str, reply: Reply) -> list[Value] | None:
    """What the reply means by that number. None if it has no such number."""
    text, numeral = plain(reply.text), numeral.replace(" percent", "%")
    spots = [it for it in NUMERAL.finditer(text) if _is_meant(numeral, it[0])]
    if not spots:
        return None
    nearest = min(_distance(numeral, spot[0]) for spot in spots)
    spots = [spot for spot in spots if _distance(numeral, spot[0]) == nearest]
    values = [it for it in numbers_in(reply.values) if it.key in MEANINGS]
    found: list[Value] = []
    for spot in spots:
        found += list(_by_wording(spot, reply)) or [
            value
            for value in values
            if rounds_to(spot[0], value.amount) and _may_stand_at(value, spot)
        ]
    return list({value.meaning.partition(": ")[0]: value for value in found}.values())


def by_words(keys: Sequence[str], reply: Reply) -> list[Value]:
    """The printed numbers that only the words around them show to have one of these meanings."""
    spots = NUMERAL.finditer(plain(reply.text))
    found = (value for spot in spots for value in _by_wording(spot, reply))
    return [value for value in found if value.key in keys][:1]


def explained(values: Sequence[Value], most: int = 6) -> str:
    """Each value with its meaning. Of many, only the first is explained in full."""
    said = list(dict.fromkeys(f"{value.shown} is {value.meaning}" for value in values))
    if (len(said) <= 3 and len({value.key for value in values}) == len(said)) or len(said) == 2:
        return " ".join(said)
    others = "; ".join(it.partition(": ")[0].rstrip(".") for it in said[1:most])
    return f"{said[0]} Also, {others}{f'; and {len(said) - most} more' * (len(said) > most)}."


def _size(numeral: str) -> float:
    return float(amount(numeral)) / (100 if numeral.endswith("%") else 1)


def _is_meant(typed: str, printed: str) -> bool:
    is_bare_percentage = printed.endswith("%") and rounds_to(typed, float(amount(printed)))
    # A whole number is never taken for a share, so 1 is not 100%.
    is_share = ("%" in typed) == ("%" in printed) or "." in (printed if "%" in typed else typed)
    return is_bare_percentage or (is_share and rounds_to(typed, _size(printed)))


def _distance(typed: str, printed: str) -> tuple[bool, bool]:
    """The very digits come before rounded ones, and then the sign that was typed."""
    return abs(amount(typed)) != abs(amount(printed)), typed[0] == "-" != printed[0]


def _by_wording(spot: re.Match[str], reply: Reply) -> Iterator[Value]:
    """The meaning that the words around a number give it, if they do."""
    marked = f"{spot.string[: spot.start()][-80:]}\0{spot.string[spot.end() :][:80]}"
    for key, entry in MEANINGS.items():
        if "beside" in entry and (
            match := compiled(entry["beside"].replace("@", "\0")).search(marked)
        ):
            named = {name: it for name, it in match.groupdict().items() if it}
            own = reply.values.get(key)
            is_other = isinstance(own, int | float) and not rounds_to(spot[0], own)
            yield Value(key, _size(spot[0]), ({} if is_other else fields_of(reply.values)) | named)
            return


def _may_stand_at(value: Value, spot: re.Match[str]) -> bool:
    """Round numbers are everywhere, so a value that merely equals one is not enough."""
    entry = MEANINGS[value.key]
    if len(amount(spot[0]).as_tuple().digits) >= 3 and "." in spot[0]:
        return entry.get("only_with", "") in spot.string
    before, after = spot.string[: spot.start()], spot.string[spot.end() :]
    if "term" in value.fields and value.key == "weights":
        return after.startswith((f"·{value.fields['term']}", "×")) or before.endswith("→ ")
    return "after" in entry and bool(compiled(rf"(?:{entry['after']})\Z").search(before[-60:]))
