"""Dates and times as people type them."""

from contextlib import suppress
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.course.timetable.when import read
from bot.errors import UserError

BERLIN = ZoneInfo("Europe/Berlin")
NOW = datetime(2027, 1, 2, 10, tzinfo=BERLIN)  # a Saturday

READINGS = {
    "2027-01-09 18:00": [
        *("2027-01-09 18:00", "2027-01-09T18:00", "2027/1/9 6pm", "18:00 2027-01-09"),
        *("9 Jan 18:00", "Jan 9th, 2027 at 6 PM", "the 9th of January at 6 p.m.", "9-jan-2027 18h"),
        *("Sat 9 Jan 18.00", "next saturday 1800", "in a week at 18", "2027-01-09T17:00Z"),
        *("2027-01-09 17:00 UTC", "9 jan 12:00 -05:00", "9 jan 18:00 CET", "9 jan 22:30 utc+5:30"),
        *("9 jan 18:00:00 Europe/Berlin", "2027-01-09T18:00+01:00"),
    ],
    "2027-01-08 18:00": [
        *("friday 6pm", "Fri, 6pm.", "on Friday at 18:00", "friday evening at 6", "the 8th at 6pm"),
        *("friday 6-7pm", "fri from 6pm to 7:30pm", "friday 18:00–19:00", "8 jan 18.00 - 19.30"),
        *(
            "next week friday 6pm",
            "friday next week 6pm",
            "jan 8 - 6pm",
            "friday noon America/New_York",
        ),
    ],
    "2027-01-06 11:00": ["weds 11-1pm", "wed 11-12pm", "wed 11:00-12:00"],
    "2027-01-02 11:30": ["in 1.5 hours", "in 1h30", "in an hour and 30 minutes", "in 90 min"],
    "2027-01-02 10:30": ["in half an hour", "in 30m"],
    "2027-02-01 18:00": ["on the 1st at 6pm", "monday in 5 weeks 6pm"],
    "2027-01-03 18:30": ["tomorrow 18:30", "6:30pm tomorrow", "Sunday 6.30 pm", "sun 18h30"],
    "2027-01-02 20:00": ["tonight at 8", "today 8pm", "20:00", "saturday 20:00", "in 10 hours"],
    "2027-01-09 09:00": ["saturday 9:00", "sat 9am", "saturday morning 9"],
    "2027-01-04 12:00": ["monday noon", "monday 12pm", "day after tomorrow 12:00"],
    "2027-01-04 00:15": ["monday 12:15am", "monday 00:15"],
    "2027-01-15 18:00": ["15/01 18:00", "01/15 6pm", "15.1.2027 18.00", "1/15/27 18:00"],
    "2027-03-03 18:00": ["3/3 18:00", "march 3 6pm", "3. march 18:00", "mar 3 at 18"],
    "2028-02-29 18:00": ["29 feb 18:00"],
    "2027-01-01 18:00": ["1 jan 18:00"],  # more likely a slip than a plan for next year
}


@pytest.mark.parametrize(("meant", "typed"), [(m, t) for m, ts in READINGS.items() for t in ts])
def test_it_is_read(meant, typed):
    found = read(typed, NOW)
    assert (f"{found.wall:%Y-%m-%d %H:%M}", found.weekly, found.rest) == (meant, False, "")


@pytest.mark.parametrize("typed", ["weekly friday 6pm", "every Friday at 18:00", "fridays 18:00"])
def test_weekly(typed):
    found = read(typed, NOW)
    assert (found.wall, found.weekly) == (datetime(2027, 1, 8, 18, tzinfo=BERLIN), True)


@pytest.mark.parametrize(
    ("typed", "reason"),
    [
        ("01/02 18:00", "2 January or 1 February"),
        ("5.6.2027 18:00", "6 May or 5 June"),
        ("friday 6", "06:00 or 18:00"),
        ("friday 6:30", "06:30 or 18:30"),
        ("friday midnight", "between two days"),
        ("tonight at 12", "after midnight"),
        ("friday night at 1", "after midnight"),
        ("friday 6pm Europe/Atlantis", "no time zone"),
        ("14 march 02:30 America/New_York", "skip"),
        ("the 32nd at 6pm", "no such date"),
        ("friday", "what time"),
        ("2027-01-09", "what time"),
        ("09:00", "which day"),
        ("weekly 18:00", "which day"),
        ("friday 9 jan 18:00", "is a Saturday"),
        ("31 feb 18:00", "no such date"),
        ("0000-01-01 18:00", "no such date"),
        ("friday 25:00", "no time of day"),
        ("2027-03-28 02:30", "skip"),
        ("2027-10-31 02:30", r"twice.*\+0200.*\+0100"),
    ],
)
def test_it_is_refused_with_the_reason(typed, reason):
    with pytest.raises(UserError, match=reason):
        read(typed, NOW)


def test_an_offset_picks_one_of_a_doubled_hour():
    first, second = (read(f"2027-10-31 02:30 {z}", NOW).wall for z in ("+0200", "+0100"))
    assert (first.tzname(), second.tzname()) == ("CEST", "CET")
    assert second.timestamp() - first.timestamp() == 3600


@pytest.mark.parametrize("typed", ["friday 6pm EST", "friday monday 6pm", "friday 18:00 19:00"])
def test_no_word_is_silently_dropped(typed):
    assert read(typed, NOW).rest


@given(st.lists(st.sampled_from(" ".join(t for ts in READINGS.values() for t in ts).split())))
def test_any_jumble_is_read_or_refused(words):
    with suppress(UserError):
        assert read(" ".join(words), NOW).wall.tzinfo is BERLIN
