from importlib.resources import files

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.course.engine.cards import make_card
from bot.course.engine.formulas import command_line, prose, work_out
from bot.course.engine.lesson import LessonError, StepKind
from bot.course.lessons import lint
from bot.course.lessons.parser import parse
from bot.errors import UserError
from bot.text import code

TEMPLATE = (files("bot.course.lessons") / "template.md").read_text("utf-8")
HEAD = '+++\ntitle = "T"\nsummary = "S"\n+++\n## One\n'  # five lines
CHECK = "```check\nOk?\nagain: Again.\n```\n"


def own_steps(body):
    return [step for step in parse("t", HEAD + body).steps if step.section >= 0]


def test_text_is_kept_as_it_was_typed():
    (step,) = own_steps("#ml says no to \\theta * 2\nand _x_ <b>.\n")
    assert step.text == "#ml says no to \\theta * 2 and _x_ <b>."


def test_windows_line_ends_and_comments_change_nothing():
    lesson = parse("t", TEMPLATE.replace("\n", "\r\n"))
    assert lesson.steps == parse("t", TEMPLATE).steps
    assert not any("Reword" in step.text for step in lesson.steps)


def test_words_may_hold_a_colon_and_settings_may_run_on():
    (step,) = own_steps("```check\nNote: this is hard.\nOk?\nagain: One\n  two.\n```")
    assert (step.text, step.value("again")) == ("Note: this is hard. Ok?", "One two.")


TIDY = f"""+++
title = "It's a “line”"
summary = "S"
reading = ["A", "B"]
+++
## One
{CHECK}
```choice the-slope
Which?
- [x] Up
  It rises, and so on.
- [ ] Down
  No.
hint: Look.
```
```number twice
Twice {{{{n}}}}?
let n: 2
answer: 2 * n
within: 0.5
explain: So.
```
"""


@pytest.mark.parametrize(
    ("tidy", "typed"),
    [
        ('"It\'s a “line”"', "“It's a “line””"),
        ('"A", "B"', "“A”, “B”"),
        ("again:", "Again:"),
        ("the-slope", "the slope"),
        ("- [", "• ["),
        ("- [ ] Down", "  - [ ] Down"),
        ("  No.", "No."),
        ("rises, and", "rises,\nand"),
        ("hint: ", "  hint:"),
        ("let n:", "let n ="),
        ("2 * n", "{{2 × n}}"),
        ("0.5", "±0,5"),
    ],
)
def test_an_authors_slip_of_the_pen_changes_nothing(tidy, typed):
    def taught(source):
        lesson = parse("t", source)
        steps = [(make_card(step, {"n": 2}), step.value("again")) for step in lesson.steps]
        return lesson.title, lesson.reading, steps

    assert tidy in TIDY and taught(TIDY.replace(tidy, typed)) == taught(TIDY)


def test_extra_questions_are_for_quizzes_only():
    lesson = parse("t", TEMPLATE)
    assert StepKind.WORD not in [step.kind for step in lesson.steps]
    assert [step.id for step in lesson.questions] == ["t/range", "t/value", "t/name"]


@pytest.mark.parametrize(
    ("body", "line", "says"),
    [
        ("```python\nprint(1)\n```", 6, "no kind of block"),
        ("```run\nimport os\n```", 7, 'Start a command with "!"'),
        ("```run\n!sigmoid 1\n", 6, "never closed"),
        ("Hello\n\nIt is {{fit.bias}}.", 8, 'named "fit"'),
        ("It is {{1 +}}.", 6, "as a sum"),
        ("```run\n!sigmoid 1\n\nMore.\n\n" + CHECK, 6, "never closed"),
        ("Ok?\nagain: x\n```\n\n" + CHECK, 8, "close no block"),
        ("```run s\n!sigmoid 1\nsay: It is {s.p}.\n```", 8, "double braces"),
        ("It is {{1.", 6, "never closed"),
        ("```check\nOk?\n```", 6, 'needs "again:"'),
        ("```check\nOk?\nagain: x\nagian: y\n```", 9, 'Did you mean "again:"'),
        ("```choice q\nQ?\n- [x] a\n  why\n- [ ] b\n```", 10, 'Explain "b"'),
        ("It is {{1 = 1}}.", 6, "write =="),
        ("```choice q\nQ?\n- [ ] a\n  why\n- [ ] b\n  why\n```", 6, "exactly one"),
        ("```word\nQ?\nanswer: a\nexplain: e\n```", 6, "needs a name"),
        ("```word q\nQ?\nanswer: a\nexplain: e\n```\n" * 2, 11, "is taken"),
        ("## Two\nHello", 5, "is empty"),
    ],
)
def test_a_fault_has_its_file_and_line(body, line, says):
    with pytest.raises(LessonError) as caught:
        parse("t", HEAD + body)
    assert str(caught.value).startswith(f"t.md:{line}: ")
    assert says in str(caught.value)


@pytest.mark.parametrize(
    ("source", "start"),
    [
        ("## One", "t.md:1: A lesson starts"),
        ('+++\ntitle = "T"\nsummary = S\n+++\n', "t.md:3: "),
        ('+++\nsummary = "S"\ntitel = "T"\n+++\n', 't.md:3: unknown key "titel"'),
    ],
)
def test_faults_in_the_front_matter(source, start):
    with pytest.raises(LessonError) as caught:
        parse("t", source)
    assert str(caught.value).startswith(start)


def test_no_more_than_five_messages_without_something_to_do():
    def faults(before, after):
        body = "> Point.\n\n" + "Talk.\n\n" * before + CHECK + "More.\n\n" * after
        return [fault.line for fault in lint.faults(parse("t", HEAD + body))]

    assert faults(4, 3) == []
    assert faults(5, 0) == [16]
    assert faults(0, 4) == [18]


def test_formulas_in_text_and_in_commands():
    scope = {"fit": {"weights": [1 / 3, 2], "name": "`x`"}}
    assert prose("`w = {{fit.weights[0]}}` {{fit.name}}", scope) == f"{code('w = 0.3333')} `x`"
    assert command_line("!try {{fit.weights}} {{2^3}}", scope) == "!try 0.333333333333333 2 8"


@pytest.mark.parametrize(
    "formula", ["fit.keys()", "'a'.upper()", "open('x')", "fit.__class__", "9^9^9", "random(1, 2)"]
)
def test_a_formula_is_never_code(formula):
    with pytest.raises(UserError):
        work_out(formula, {"fit": {}})


@settings(max_examples=150)
@given(
    st.integers(0, len(TEMPLATE)),
    st.integers(0, 80),
    st.text('`{}[]()#>-+:!\n ="x1\\', max_size=6) | st.text(max_size=3),
)
def test_any_edit_gives_a_lesson_or_a_located_fault(start, length, typed):
    source = TEMPLATE[:start] + typed + TEMPLATE[start + length :]
    try:
        lesson = parse("t", source)
    except LessonError as error:
        assert 1 <= error.line <= source.count("\n") + 3
    else:
        assert all(fault.line > 0 for fault in lint.faults(lesson))
