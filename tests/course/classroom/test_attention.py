import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.course.engine.attention import Understanding, go_on, is_confused, read

FOLLOWING, DOUBTS = "Is everyone following?", "Any doubts?"
FINE = (
    "+1|not afk|ok|OK!|okay|k|all good|got it, thanks|makes sense|👍|👍🏽|clear so far|no doubts"
    "|I'm with you|go on|yep, all clear|no, all good|not lost|crystal clear"
)
LOST = (
    "huh?|??|I'm lost|i dont get it|I don’t understand|not clear|too fast|can you explain again?"
    "|confused|you lost me|yes but I'm a bit confused|this makes no sense|not following|wait what"
    "|not sure|I didn't get the last part|not all clear"
)
CHATTER = (
    "brb|lol|my cat sat on the keyboard|no way, that film was great|I lost my keys|lost connection"
    "|yes I went there last summer|0.5|what time is it?||I don't get paid until Friday"
    "|can you repeat the wifi password bo?"
)


@pytest.mark.parametrize("question", [FOLLOWING, DOUBTS])
def test_some_replies_mean_the_same_whatever_was_asked(question):
    for replies, mood in (
        (FINE, Understanding.FOLLOWING),
        (LOST, Understanding.LOST),
        (CHATTER, None),
    ):
        read_as = {reply: read(reply, go_on(question)) for reply in replies.split("|")}
        assert {reply: got for reply, got in read_as.items() if got is not mood} == {}


@pytest.mark.parametrize(
    ("question", "goes_on", "stops"),
    [
        (FOLLOWING, "Yep", "No"),
        (FOLLOWING, "yeah", "not really"),
        ("That was a hard question. Still with me?", "yes", "nope"),
        ("Nobody should be lost here. Does it make sense?", "y", "n"),
        (DOUBTS, "no", "yes"),
        (DOUBTS, "not really", "yeah"),
        ("Anything unclear?", "nothing", "yes please"),
        ("Shall I go over that again?", "No", "yes"),
        ("Questions?", "none", "I have a question"),
        ("Who is not away?", "Not", "huh"),
    ],
)
def test_yes_and_no_are_read_against_the_question(question, goes_on, stops):
    assert read(goes_on, go_on(question)) is Understanding.FOLLOWING
    assert read(stops, go_on(question)) is Understanding.LOST


def test_only_plain_confusion_counts_outside_a_check():
    assert all(map(is_confused, ["I'm lost", "i don't understand this", "still confused"]))
    assert not any(map(is_confused, ["no", "huh", "not confused", *CHATTER.split("|")]))


@given(st.sampled_from(f"{FINE}|{LOST}|{CHATTER}".split("|")), st.randoms())
def test_case_and_spacing_never_matter(text, dice):
    cased = "".join(dice.choice([char.lower(), char.upper()]) for char in text)
    spaced = "".join(" " * dice.randint(1, 3) + word for word in [*cased.split(), ""])
    for variant in (text.upper(), text.lower(), cased, spaced):
        assert read(variant, "yes") is read(text, "yes")
        assert is_confused(variant) == is_confused(text)
