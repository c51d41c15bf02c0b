"""Every shipped lesson, and the authors' shell commands."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from bot.config import SHIPPED_LESSONS
from bot.course.classroom.dry_run import dry_run
from bot.course.engine.lesson import QUESTIONS, StepKind
from bot.course.lessons.parser import parse
from bot.course.store import classes
from tests.course.classroom.dialogue import public
from tests.support.chat import chatting
from tests.support.learner import Learner, attend

SHIPPED = sorted(path.stem for path in SHIPPED_LESSONS.glob("*.md"))


def mentorbot(home, *arguments):
    line = [sys.executable, "-m", "bot", "--home", str(home), *arguments]
    return subprocess.run(line, capture_output=True, encoding="utf-8", check=False)


@pytest.mark.looptime
@pytest.mark.parametrize("name", SHIPPED)
async def test_a_shipped_lesson_passes_its_check_and_runs_to_its_end(tmp_path, name):
    async with chatting(tmp_path) as chat:
        lesson = chat.env.course.find(name)
        assert [
            str(fault)
            for fault in (
                await dry_run(chat.env.runner, chat.env.classroom.builtin_steps, lesson)
            ).faults
        ] == []
        await chat.say(f"!lesson start {name}", "teacher")
        await attend(chat, [Learner("ana")])
        assert "That is the class." in public(chat)[-1]
        assert not any(out.reply.refused for out in chat.sent)
        answers = classes.answers_of(chat.env.db, "test/ana")
        marked = [step for step in lesson.steps if step.kind in (*QUESTIONS, StepKind.EXERCISE)]
        assert {step.id for step in marked if not step.optional} <= {a.question for a in answers}
        assert all(answer.correct for answer in answers)


@pytest.mark.parametrize(
    ("old", "new", "says"),
    [
        ("{{fit.correct}}", "{{fit.corect}}", 'no value "corect". It has'),
        ("!regress {{mails}}\n", "!regress no such set\n", "!regress was refused"),
        ("!regress {{mails}}\n", "!lesson stop\n", "cannot run !lesson"),
        ("goal: you.weights[0] <", "goal: you.weights[0] >", "does not meet this goal"),
        ("slip flipped sign: sigmoid(-z)", "slip flipped sign: sigmoid(z)", "the right answer"),
        ("room m: !eval", "room m: !clear", "runs only"),
        ("start: !train flowers\nexample", "start: !add flowers\nexample", "would change"),
    ],
)
async def test_check_runs_each_block_and_names_the_line(home, old, new, says):
    source = (home / "lessons" / "demo.md").read_text("utf-8")
    line = source[: source.index(old)].count("\n") + 1
    async with chatting(home) as chat:
        (fault,) = (
            await dry_run(
                chat.env.runner,
                chat.env.classroom.builtin_steps,
                parse("demo", source.replace(old, new)),
            )
        ).faults
    assert str(fault).startswith(f"demo.md:{line}: ") and says in str(fault)


async def test_the_homes_lesson_replaces_the_shipped_one(home):
    (home / "shipped").mkdir()
    source = (home / "lessons" / "demo.md").read_text("utf-8")
    for name in ("demo", "other"):
        (home / "shipped" / f"{name}.md").write_text(source.replace("and mails", name), "utf-8")
    async with chatting(home) as chat:
        said = await chat.say("!lesson list")
    assert "demo (Flowers and mails); other (Flowers other)" in said


def test_an_author_starts_previews_and_breaks_a_lesson(tmp_path):
    file = tmp_path / "lessons" / "mine.md"
    assert mentorbot(tmp_path, "lessons", "new", "mine").returncode == 0
    preview = mentorbot(tmp_path, "lessons", "preview", "mine")
    assert preview.returncode == 0, preview.stdout
    assert "A score of 2 becomes 0.8808" in preview.stdout and "minutes" in preview.stdout
    file.write_text(file.read_text("utf-8").replace("within:", "witin:"), "utf-8")
    assert mentorbot(tmp_path, "lessons", "new", "mine").returncode == 1
    check = mentorbot(tmp_path, "lessons", "check", "mine")
    assert check.returncode == 1 and check.stdout.startswith(f"{file}:")


def test_a_lesson_through_mentorbot_say(home):
    said = mentorbot(home, "say", "!lesson start demo", "b", "no", "!predict 2 1", *["!next"] * 4)
    assert said.returncode == 0, said.stdout
    assert "It gets 8 of 8." in said.stdout and "That is the lesson." in said.stdout


async def test_the_examples_in_the_authors_guide_run(chat):
    guide = (Path(__file__).parents[3] / "docs" / "authors.md").read_text("utf-8")
    examples = [body for _, body in re.findall(r"^(`{3,})markdown\n(.*?)^\1$", guide, re.S | re.M)]
    outcome = await dry_run(
        chat.env.runner, chat.env.classroom.builtin_steps, parse("guide", "\n".join(examples))
    )
    assert [str(fault) for fault in outcome.faults] == []
    assert {preview.card.kind for preview in outcome.previews} >= {
        *QUESTIONS,
        StepKind.EXERCISE,
        StepKind.RUN,
    }
