"""From a lesson's Markdown to its steps. docs/authors.md describes the format."""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import replace
from typing import Annotated

from pydantic import StringConstraints, ValidationError

from bot import config
from bot.config.section import Section as Table
from bot.course.engine.formulas import PLACEHOLDER, names_in
from bot.course.engine.lesson import (
    QUESTIONS,
    Lesson,
    LessonError,
    Section,
    Setting,
    Step,
    StepKind,
)
from bot.course.lessons import blocks
from bot.errors import UserError
from bot.text import clean

_FRONT = re.compile(r"\s*\+\+\+[ \t]*\n(.*?)^\+\+\+[ \t]*$", re.S | re.M)
_COMMENT = re.compile(r"<!--.*?-->", re.S)
_FENCE = re.compile(r"\s*(?:`{3,}|~{3,})")
_CURLY = re.compile(r'^([^"“\n]*)[“„]([^"\n]*)[”“]([\s,\]]*)$', re.M)
_EXTRAS = "extra questions"
_LEARNERS = ("you", "typed")  # the values of an exercise that come from the learner
_Words = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]


class _FrontMatter(Table):
    title: _Words
    summary: _Words
    order: float = 100
    next: str = ""
    reading: tuple[str, ...] = ()
    text: dict[str, str | float] = {}  # noqa: RUF012


def parse(name: str, source: str, file: str = "") -> Lesson:
    """The lesson, or a LessonError for the first fault that stops it from being taught."""
    file, text = file or f"{name}.md", clean(source)
    front, body = _front_matter(file, text)
    reader = _Reader(Step(StepKind.SAY, lesson=name, file=file, text_table=front.text))
    reader.read(body)
    line = _line_of("summary", text)
    summary = reader.link(
        replace(reader.blank, kind=StepKind.SUMMARY, text=front.summary, line=line)
    )
    opening = (Step(StepKind.WELCOME), Step(StepKind.ROLL), Step(StepKind.RECALL))
    return Lesson(
        name,
        " ".join(front.title.split()),
        (*opening, *reader.taught(), summary, Step(StepKind.FAREWELL)),
        tuple(reader.sections),
        tuple(reader.extras or ()),
        front.order,
        front.next,
        front.reading,
        file,
        source,
        tuple(reader.runs),
    )


def _front_matter(file: str, text: str) -> tuple[_FrontMatter, str]:
    """The front matter, and the rest with its lines where they were."""
    if not (match := _FRONT.match(text)):
        raise LessonError(
            file, 1, 'A lesson starts with a line of +++, then title = "…", and +++ again.'
        )
    try:
        table = tomllib.loads(_blanked(text[: match.start(1)]) + _CURLY.sub(_straight, match[1]))
        return _FrontMatter.model_validate(table), _blanked(match[0]) + text[match.end() :]
    except tomllib.TOMLDecodeError as error:
        at = re.search(r"at line (\d+)", str(error))
        fault = "Write this line as key = \"words\". Quotes inside the words are 'single' ones."
        raise LessonError(file, int(at[1]) if at else 1, fault) from None
    except ValidationError as error:
        fault = re.sub(r"^(\w+): Field required", r'Add a line \1 = "…".', config.explain(error))
        key = re.match(r'(?:unknown key ")?(\w*)', fault)
        raise LessonError(file, _line_of(key[1] if key else "", match[0]), fault) from None


def _straight(line: re.Match[str]) -> str:
    """A word processor's quotes around a line's words, or around each item of its list."""
    words = re.sub(r"[”“], *[“„]", '", "', line[2]) if "[" in line[1] else line[2]
    return f'{line[1]}"{words}"{line[3]}'


def _line_of(key: str, text: str) -> int:
    match = re.search(rf"^[ \t]*{key}[ \t]*=", text, re.M)
    return text.count("\n", 0, match.start()) + 1 if match else 1


def _blanked(text: str) -> str:
    return "\n" * text.count("\n")


def _parts(text: str) -> Iterator[tuple[str, int, str, list[str]]]:
    """Each top-level part of the Markdown: its type, first line, fence info and raw lines."""
    from markdown_it import MarkdownIt  # slow to import, and most commands need no lesson

    text = _COMMENT.sub(lambda comment: _blanked(comment[0]), text)
    lines = text.split("\n")
    for token in MarkdownIt().disable(["code", "html_block", "lheading", "inline"]).parse(text):
        if token.level == 0 and token.map:
            start, end = token.map
            yield token.type.removesuffix("_open"), start + 1, token.info, lines[start:end]


class _Reader:
    def __init__(self, blank: Step) -> None:
        self.blank = blank
        self.sections: list[Section] = []
        self.extras: list[Step] | None = None  # a list once their heading is passed
        self.runs: list[Step] = []
        self._steps: list[Step] = []
        self._names: set[str] = set()

    def read(self, body: str) -> None:
        for part, line, info, lines in _parts(body):
            here = replace(self.blank, line=line, section=len(self.sections) - 1)
            if part == "heading":
                self._heading(here, lines[0].strip())
            elif part == "hr":
                continue
            elif not self.sections:
                raise here.error('Start with a section\'s heading, as in "## The sigmoid".')
            elif part == "fence":
                fences = [line.strip() for line in lines[1:] if _FENCE.match(line)]
                if info.strip() and (len(fences) != 1 or not _FENCE.fullmatch(fences[0])):
                    raise here.error("This block is never closed with three backticks.")
                self._add(blocks.read(here, info, "\n".join(lines[1:-1])))
            elif part == "blockquote":
                self._key_points(here, lines)
            else:
                self._add(replace(here, text=_unwrap(lines, as_list=part != "paragraph")))

    def _heading(self, here: Step, line: str) -> None:
        title = line.strip("# \t")
        if not line.startswith("##") and not self.sections:
            return  # the file's own title
        if self.extras is not None:
            raise here.error("The extra questions must be the last section.")
        if title.lower() == _EXTRAS:
            self.extras = []
        else:
            self.sections.append(Section(title, here.line))

    def _key_points(self, here: Step, lines: list[str]) -> None:
        text = "\n".join(line.lstrip("> \t") for line in lines)
        texts = [" ".join(each.split()) for each in re.split(r"\n\n|^[-*] ", text, flags=re.M)]
        points = [self.link(replace(here, text=each)) for each in texts if each]
        self.sections[-1] = replace(self.sections[-1], points=(*self.sections[-1].points, *points))

    def _add(self, step: Step) -> None:
        step = self.link(step)
        if step.name:
            hides = step.kind is StepKind.RUN and step.name in (*step.text_table, *_LEARNERS)
            if hides or step.name in self._names:
                raise step.error(f'The name "{step.name}" is taken.')
            self._names.add(step.name)
        if step.kind is StepKind.RUN:
            self.runs.append(step)
        if self.extras is None:
            self._steps.append(step)
        elif step.kind in QUESTIONS:
            self.extras.append(step)
        elif step.kind is not StepKind.RUN:
            raise step.error("Only questions and run blocks go among the extra questions.")

    def link(self, step: Step) -> Step:
        """Tie a step to the earlier `run` blocks whose values it uses."""
        own = {each.name for each in step.all("let", "run", "plot", "room")}
        own |= {*step.text_table, *_LEARNERS, step.name if step.kind is StepKind.RUN else ""}
        runs = {run.name: run for run in self.runs}
        needs: dict[str, Step] = {}
        for setting in (Setting("text", "", step.text, "", step.line), *step.settings):
            try:
                used = {name for each in _formulas(step, setting) for name in names_in(each)}
            except UserError as error:
                raise step.error(str(error), setting) from None
            prose = PLACEHOLDER.sub("", f"{setting.value} {setting.note}")
            if {*re.findall(r"\{ *(\w+)", prose)} & {*own, *runs}:
                raise step.error("A value needs {{double braces}}.", setting)
            for name in sorted(used - own):
                if name not in runs:
                    raise step.error(f'No earlier run block or [text] is named "{name}".', setting)
                needs[name] = runs[name]
        return replace(step, needs=tuple(needs.values()))

    def taught(self) -> Iterator[Step]:
        """The steps that the class meets, each with its section's second explanations."""
        if not self.sections:
            raise LessonError(self.blank.file, 1, "The lesson has no section.")
        for index, section in enumerate(self.sections):
            steps = [step for step in self._steps if step.section == index]
            helps = [step for step in steps if step.all("again")]
            shown = [s for s in steps if s.kind is not StepKind.AGAIN and s.value("show") != "no"]
            if not shown:
                raise LessonError(self.blank.file, section.line, "This section is empty.")
            heading = f"[{index + 1}/{len(self.sections)} {section.title}]"
            for step in shown:
                ahead = [each for each in helps if each.line >= step.line]
                behind = [each for each in reversed(helps) if each.line < step.line]
                first = step is shown[0]
                yield replace(step, helps=(*ahead, *behind), heading=heading if first else "")


def _unwrap(lines: list[str], *, as_list: bool) -> str:
    """A paragraph on one line, or a list with a line for each item."""
    text = "\n".join(line.strip() for line in lines if line.strip())
    return re.sub(r"\n(?![-*+] |\d+[.)] )" if as_list else r"\n", " ", text)


def _formulas(step: Step, setting: Setting) -> list[str]:
    bare = ("slip", "let", "goal", "if", *(("answer", "within") * (step.kind is StepKind.NUMBER)))
    if setting.key in bare:
        return [setting.value.removesuffix("%"), *PLACEHOLDER.findall(setting.note)]
    text = f"{setting.value}\n{setting.note}"
    if "{{" in PLACEHOLDER.sub("", text):
        raise UserError("A {{ is never closed with }}.")
    return PLACEHOLDER.findall(text)
