import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.course.engine.cards import AnswerOption, Card
from bot.course.engine.lesson import StepKind
from bot.course.engine.marking import mark, read
from bot.course.engine.wording import solution

CHOICE = Card(
    StepKind.CHOICE,
    "Which?",
    options=(
        AnswerOption("It tilts"),
        AnswerOption("0.5", right=True),
        AnswerOption("-0.5"),
        AnswerOption("A curve"),
    ),
)
WORD = Card(
    StepKind.WORD,
    "What kind of learning is it?",
    options=(
        AnswerOption("supervised", right=True),
        AnswerOption("unsupervised", "No answers there."),
    ),
)
FLIPPED = AnswerOption("flipped sign", value=0.425557)
SIGMOID = Card(StepKind.NUMBER, "σ(0.3)?", options=(FLIPPED,), answer=0.574443, within=0.01)
SPOKEN = "b|(c)|tilts|supervised|learning|I|think|the|it|0.5|1e-7|57%|is|so|deep|a"


def marked(card, text):
    return mark(card, read(card, text, meant=True))


@pytest.mark.parametrize("text", ["-0.5", "−.50", "-1/2", "-0,5", "- 0.5", "-50%", "minus 0.5"])
def test_one_number_in_many_spellings(text):
    assert read(SIGMOID, text, meant=False) == "-0.5"


@pytest.mark.parametrize(
    "text", ["0.57", "57%", "57 percent", "about .574", "0.57 I think", "p = 0.5744", "0.57."]
)
def test_right_numbers(text):
    assert marked(SIGMOID, text).right


def test_a_wrong_number_is_diagnosed_where_a_slip_gives_it():
    assert marked(SIGMOID, "0.426").slip == FLIPPED
    assert marked(SIGMOID, "0.9") == marked(SIGMOID, "57") == marked(SIGMOID, "0.59")
    assert not marked(SIGMOID, "0.9").right


def test_the_edge_of_the_tolerance_is_inside():
    assert marked(Card(StepKind.NUMBER, "", answer=0.3, within=0.1), "0.4").right


@pytest.mark.parametrize(
    "text", ["b", "B", "(b)", "b)", "b.", "b?", "I think b", "option B", "1/2"]
)
def test_a_letter_as_people_type_it(text):
    assert read(CHOICE, text, meant=False) == "b"


def test_an_option_by_its_words():
    votes = [
        read(CHOICE, text, meant=True) for text in ("it tilts", "a curve", "d) a curve", "-.5")
    ]
    assert votes == ["a", "d", "d", "c"]
    assert read(CHOICE, "b because it is the middle", meant=True) == "b"


@pytest.mark.parametrize("meant", [True, False])
@pytest.mark.parametrize(
    "text", ["a b c d", "a or b", "a good question", "abcd", "e", "k", "2", ""]
)
def test_what_is_no_choice(text, meant):
    assert read(CHOICE, text, meant=meant) is None


@pytest.mark.parametrize("text", ["0.5 0.6", "0.5 or 0.6", "see you at 5", "+1", "1/0", "nan"])
def test_what_is_no_number(text):
    assert read(SIGMOID, text, meant=False) is None


@pytest.mark.parametrize(
    "text", ["Supervised", "supervised learning", "superivsed", "it's supervised"]
)
def test_right_words(text):
    assert marked(WORD, text).right


@pytest.mark.parametrize(
    "text", ["unsupervised", "un-supervised", "not supervised", "reinforcement"]
)
def test_wrong_words(text):
    assert not marked(WORD, text).right


@pytest.mark.parametrize(
    "text", ["supervised or unsupervised", "supervised unsupervised", "innit supervised"]
)
def test_two_words_are_no_answer(text):
    assert read(WORD, text, meant=True) is None


def test_near_words_with_another_meaning_are_not_typos():
    card = Card(
        StepKind.WORD,
        "",
        options=(AnswerOption("symmetric", right=True), AnswerOption("degree 2", "", True)),
    )
    assert not marked(card, "asymmetric").right
    assert not marked(card, "degree 3").right


def test_an_unknown_word_in_the_room_is_chatter():
    assert read(WORD, "hello", meant=False) is None


@settings(derandomize=True, max_examples=300)
@given(
    st.sampled_from([CHOICE, WORD, SIGMOID]),
    st.text(max_size=30)
    | st.text("abe0159.,-+/^%()= ", max_size=12)
    | st.lists(st.sampled_from(SPOKEN.split("|")), max_size=4).map(" ".join),
)
def test_any_vote_can_be_marked_and_reads_as_itself(card, text):
    if vote := read(card, text, meant=True):
        assert read(card, vote, meant=True) == vote
        assert mark(card, vote).slip in (None, *card.options)


@pytest.mark.parametrize(("share", "bare"), [(0.92, "92"), (1, "100"), (0.01, "1")])
def test_a_question_in_percent_is_marked_and_answered_in_percent(share, bare):
    card = Card(StepKind.NUMBER, "How many are right, in percent?", answer=share, within=0.004)
    assert all(marked(card, text).right for text in (bare, f"{bare}%", str(share)))
    assert not marked(card, "50").right
    assert solution(card).startswith(f"The answer is {bare}%.")
