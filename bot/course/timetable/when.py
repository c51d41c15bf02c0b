"""Dates and times as people type them. What can be read in two ways is refused, with both."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo, available_timezones

from bot.errors import UserError
from bot.text import calendar_day, code, quote

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_DAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_MONTH = (
    r"(?P<month>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\.?"
)
_WEEKDAY = (
    r"((?:mon|tues|wednes|thurs|fri|satur|sun)day(s)?|mon|tues?|weds?|thu|thurs?|fri|sat|sun)\.?"
)
_DAY, _YEAR = r"(?P<day>\d\d?)(?:st|nd|rd|th|\.)?", r"(?:[ -](?P<year>\d{4}))?"
_DATES = (
    r"(?P<year>\d{4})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)",
    rf"{_DAY}(?: of |[ -]?){_MONTH}{_YEAR}",
    rf"{_MONTH} ?{_DAY}{_YEAR}",
)
_DAYS_AHEAD = {"day after tomorrow": 2, "tomorrow": 1, "tmrw": 1, "today": 0, "tonight": 0}
_OFFSET = r"(?:utc|gmt|z)|(?:utc|gmt)?([+-])(0?\d|1[0-4])(?::?([0-5]\d))?"
_HOURS_AHEAD = (
    r"in (?:(\d{1,4}(?:\.\d+)?|an?|half an) ?(?:h|hrs?|hours?)(?: (?:and )?)?)?"
    r"(?:(\d{1,4}|a) ?(?:m|mins?|minutes?)|(?<=h)(\d\d))?(?<! )"
)
_HOUR = r"(\d\d?)([:.]\d\d)?(?: ?([ap])\.?m\.?)?"
_FILLERS = {"at", "@", "on", "for", "the", "this", "next", "from", "starting", "o'clock", "-"}


@dataclass(frozen=True, slots=True)
class When:
    wall: datetime  # in the group's zone. A weekly one may name an hour that the clocks skip.
    weekly: bool
    rest: str  # the words that are no part of it


def spoken(at: float, zone: tzinfo) -> str:
    """Sat 9 Jan 2027, 18:00 CET."""
    moment = datetime.fromtimestamp(at, zone)
    return f"{calendar_day(moment)}, {moment:%H:%M %Z}"


def read(text: str, now: datetime) -> When:
    """`now` is in the group's zone. Raises UserError."""
    words = _Words(text)
    weekly = bool(words.take(r"weekly|(?:every|each) week") or words.take("every|each"))
    if soon := words.take(_HOURS_AHEAD):
        seconds = _amount(soon[1]) * 3600 + _amount(soon[2] or soon[3]) * 60
        wall = datetime.fromtimestamp(now.timestamp() + seconds, now.tzinfo)
        return When(wall, weekly, words.rest())
    night = "tonight" in words.text or bool(words.take("night"))
    evening = night or bool(words.take(r"(?:in the )?(?:afternoon|evening)"))
    half = "p" if evening else "a" if words.take(r"(?:in the )?morning") else ""
    clock = _clock(words, half)
    named = words.take(_WEEKDAY)
    weekly |= bool(named and named[2])
    weekday = _DAYS.index(named[1][:3]) if named else None
    day = _in_week(words, now.date(), weekday)
    day = day or _date(words, now.date(), has_clock=clock is not None)
    if (clock := _loose_clock(words, half) if clock is None else clock) is None:
        raise UserError(f"At what time? Write it as in {code('!schedule logistic friday 18:00')}.")
    if night and clock.hour < 17:
        raise UserError("That is after midnight. Write it as in 00:30, with the later day.")
    zone = _zone(words, now)
    if day is None:
        day = _coming(weekday, clock, now.astimezone(zone), words, weekly=weekly)
    elif weekday not in (None, day.weekday()):
        raise UserError(f"{day.day} {day:%B %Y} is a {day:%A}. Which day do you mean?")
    wall = datetime.combine(day, clock, zone)
    if not weekly:
        _check_unique(wall)
    return When(wall.astimezone(now.tzinfo), weekly, words.rest())


class _Words:
    """A text from which each part is taken as it is understood."""

    def __init__(self, text: str) -> None:
        text = " ".join(text.lower().replace(",", " ").split()).rstrip(".!")
        text = re.sub(r"(?<=\d)t(?=\d\d:)", " ", text)  # as in 2027-01-09T18:00
        text = re.sub(rf"(?<!\S){_HOUR}(?:-| ?– ?| - | to | until ){_HOUR}(?!\S)", _start, text)
        self.text = re.sub(r"(:\d\d)(?=z\b|\+\d)", r"\1 ", text)

    def take(self, pattern: str) -> re.Match[str] | None:
        if match := re.search(rf"(?<!\S)(?:{pattern})(?!\S)", self.text):
            self.text = " ".join(
                [*self.text[: match.start()].split(), *self.text[match.end() :].split()]
            )
        return match

    def rest(self) -> str:
        return "" if _FILLERS.issuperset(self.text.split()) else self.text


def _start(span: re.Match[str]) -> str:
    """The start of a span such as 6-7pm: a class lasts as long as its lesson does."""
    hour, minutes, half, last_hour, last_minutes, last_half = span.groups("")
    if " - " in span[0] and not (minutes or half):  # Jan 5 - 6pm
        return span[0]
    if not (half or last_half):  # with no minutes, 6-7 may be a date; 18:00-05:00 has an offset
        is_span = minutes and last_minutes and 0 <= int(last_hour) - int(hour) <= 3
        return hour + minutes if is_span else span[0]
    if not half and int(hour) % 12 > int(last_hour) % 12:  # 11-1pm
        half = "a" if last_half == "p" else "p"
    return f"{hour}{minutes}{half or last_half}m"


def _amount(text: str | None) -> float:
    return {"a": 1, "an": 1, "half an": 0.5}.get(text or "") or float(text or 0)


def _clock(words: _Words, half: str) -> time | None:
    """A time that cannot be taken for a date."""
    if words.take("(?:12 )?(?:noon|midday)"):
        return time(12)
    if words.take("midnight"):
        raise UserError("Midnight lies between two days. Write 23:59, or 00:00 with the later day.")
    if match := words.take(r"@?(\d\d?)(?:[:.]?(\d\d))? ?([ap])\.?m\.?"):
        return _time(match, match[3])
    match = words.take(r"@?(\d\d?)[:h](\d\d)(?::00| ?h|hrs)?") or words.take(r"(\d\d?)() ?h")
    return _time(match, half) if match else None


def _loose_clock(words: _Words, half: str) -> time | None:
    """18.30, 1830 or 18, once the date is out of the way."""
    match = words.take(r"(\d\d?)\.(\d\d)") or words.take(r"([01]\d|2[0-3])([03]0|[14]5)")
    match = match or words.take(r"(\d\d?)()")
    return _time(match, half) if match else None


def _time(match: re.Match[str], half: str) -> time:
    hour, minute = int(match[1]), int(match[2] or 0)
    if hour > 23 or minute > 59 or (half == "a" and hour > 12) or (half == "p" and hour == 0):
        raise UserError(f"{quote(match[0])} is no time of day.")
    if half:
        return time(hour % 12 + 12 * (half == "p"), minute)
    # 9:00 is the morning to anyone who writes 18:00, but 6:30 is more often the evening.
    if not match[1].startswith("0") and hour < (8 if match[2] else 12):
        raise UserError(
            f"{quote(match[0])} could be morning or evening. Write {hour:02}:{minute:02} or "
            f"{hour + 12}:{minute:02}."
        )
    return time(hour, minute)


def _in_week(words: _Words, today: date, weekday: int | None) -> date | None:
    """Friday next week, or Friday in 2 weeks. A week starts on Monday."""
    if weekday is None or not (match := words.take(r"next week|in (\d\d?|a) weeks?")):
        return None
    return today + timedelta(weekday - today.weekday(), weeks=_amount(match[1] or "1"))


def _date(words: _Words, today: date, *, has_clock: bool) -> date | None:
    if match := words.take("|".join(_DAYS_AHEAD)):
        return today + timedelta(_DAYS_AHEAD[match[0]])
    if match := words.take(r"in (\d{1,3}|a) (days?|weeks?)"):
        return today + timedelta(_amount(match[1]) * (7 if match[2].startswith("w") else 1))
    for pattern in _DATES:
        if match := words.take(pattern):
            month = match["month"]
            month = int(month) if month.isdigit() else _MONTHS.index(month[:3]) + 1
            return _only(match[0], _on(match["year"], month, int(match["day"]), today))
    if match := words.take(r"(\d\d?)(?:st|nd|rd|th)"):
        ahead = (today + timedelta(days) for days in range(62))
        return _only(match[0], set([day for day in ahead if day.day == int(match[1])][:1]))
    marks = "[-/.]" if has_clock else "[-/]"  # with no other time, 18.30 is one
    match = words.take(r"(\d\d?)[-/.](\d\d?)[-/.](\d{4}|\d\d)?")
    if match := match or words.take(rf"(\d\d?){marks}(\d\d?)()"):
        one, other = int(match[1]), int(match[2])
        return _only(match[0], _on(match[3], other, one, today) | _on(match[3], one, other, today))
    return None


def _on(year: str | None, month: int, day: int, today: date) -> set[date]:
    """That date, if there is one. With no year, the coming one, unless it has only just gone."""
    years = [int(year) + 2000 * (len(year) == 2)] if year else [today.year + n for n in (-1, 0, 1)]
    for each in years:
        with suppress(ValueError):
            if (day_meant := date(each, month, day)) > today - timedelta(31) or year:
                return {day_meant} if 1970 < each < 9999 else set()
    return set()


def _only(typed: str, readings: set[date]) -> date:
    if not readings:
        raise UserError(f"There is no such date as {quote(typed)}.")
    first, *others = sorted(readings)
    if others:
        raise UserError(
            f"{quote(typed)} could be {first.day} {first:%B} or {others[0].day} {others[0]:%B}. "
            f"Write the month's name, or {first}."
        )
    return first


def _zone(words: _Words, now: datetime) -> tzinfo:
    """The group's, unless the text names UTC, an offset or a place."""
    assert now.tzinfo is not None
    if match := words.take(_OFFSET):
        if not match[1]:
            return UTC
        offset = timedelta(hours=int(match[2]), minutes=int(match[3] or 0))
        return timezone(offset if match[1] == "+" else -offset)
    own = {str(now.tzinfo), *(now.replace(month=m, day=1).tzname() or "" for m in (1, 7))}
    words.take("|".join(re.escape(name.lower()) for name in own))
    if match := words.take(r"[a-z]+/[a-z_/-]+"):
        for name in available_timezones():
            if name.lower() == match[0]:
                return ZoneInfo(name)
        raise UserError(f"I know no time zone {quote(match[0])}. Write it as in Europe/Berlin.")
    return now.tzinfo


def _coming(
    weekday: int | None, clock: time, now: datetime, words: _Words, *, weekly: bool
) -> date:
    """The day for a time that came with no date. "Next Friday" is never today."""
    today = now.date()
    if weekday is None:
        if weekly or clock <= now.time():
            raise UserError(f"On which day? Write it as in {code('friday ' + f'{clock:%H:%M}')}.")
        return today
    ahead = (weekday - today.weekday()) % 7
    gone = clock <= now.time() or "next" in words.text.split()
    return today + timedelta(7 if ahead == 0 and gone else ahead)


def _check_unique(wall: datetime) -> None:
    first, second = wall.replace(fold=0), wall.replace(fold=1)
    place = f"{wall:%H:%M} on {wall.day} {wall:%B %Y}"
    if first.timestamp() > second.timestamp():
        raise UserError(f"There is no {place} in {wall.tzinfo}: the clocks skip it.")
    if first.timestamp() < second.timestamp():
        raise UserError(
            f"{place} comes twice in {wall.tzinfo}, as the clocks go back. Add {first:%z} for the "
            f"first, or {second:%z} for the second."
        )
