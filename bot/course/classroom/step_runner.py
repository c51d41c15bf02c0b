"""Runs a step's commands, out of the learners' reach, and makes its card."""

from dataclasses import replace
from random import Random
from typing import Any

from bot.core.access import Effect
from bot.core.drawing import draw
from bot.core.messages import Picture, Result, RoomId
from bot.core.runner import Runner
from bot.course.classroom.sandbox import GROUPS, Sandbox, open_sandbox
from bot.course.engine import cards
from bot.course.engine.cards import Card, located
from bot.course.engine.formulas import command_line, work_out
from bot.course.engine.lesson import TASKS, Lesson, Setting, Step, StepKind
from bot.errors import UserError
from bot.plots import render, untitled
from bot.text import plain

_ONLY_LOOK = ("predict", "explain", "eval")


class StepRunner:
    """For one class. With no `room`, a question's `start:` stands in for the room's model."""

    def __init__(self, runner: Runner, room: RoomId | None, rng: Random | None = None) -> None:
        self._runner, self._workers = runner, runner.env.workers
        self._room = room
        self._rng = rng or Random()
        self._ran: dict[tuple[str, int], Result] = {}

    async def prepare(self, lesson: Lesson, step: Step) -> tuple[Card, Picture | None]:
        scope, picture, result_text = await self._scope(step), None, ""
        if step.kind is StepKind.RUN:
            result = await self.result(step)
            scope[step.name], result_text = dict(result.values), result.text
            picture = (await draw(self._workers, result)).picture
        elif step.kind in TASKS:
            self._check_start(step)
        elif step.all("let", "run", "plot", "room", "if"):
            picture = await self._add_fresh_values(step, scope)
        card = cards.make_card(step, scope)
        again = [t for s in step.helps for t in cards.texts(s, "again", await self._scope(s))]
        needed = step.section >= 0 and (step.heading or step.kind is StepKind.CHECK)
        steps = lesson.sections[step.section].points if needed else ()
        points = [cards.make_card(each, await self._scope(each)).text for each in steps]
        if step.kind is StepKind.CHECK:  # its own may have been used up by a `!lost` before it
            again.append(" ".join(points))
        return replace(
            card,
            text=card.text or result_text,
            picture=picture is not None,
            again=tuple(filter(None, again)),
            points=tuple(points if step.heading else ()),
        ), picture

    async def result(self, step: Step) -> Result:
        """What a `run` block's last command gives. It runs when it is first needed."""
        if (key := (step.lesson, step.line)) not in self._ran:
            scope = await self._scope(step)
            with open_sandbox(self._runner) as sandbox:
                for each in step.all("command"):
                    with located(step, each):
                        result = await sandbox.run(command_line(each.value, scope))
            self._ran[key] = result
        return self._ran[key]

    async def _scope(self, step: Step) -> dict[str, Any]:
        values = {run.name: dict((await self.result(run)).values) for run in step.needs}
        return {**step.text_table, **values}

    def _check_start(self, step: Step) -> None:
        for each in step.all("start", "means"):
            command = self._runner.commands.get(cards.command_in(each.value))
            if command and (command.access.effect is Effect.SHARED or command.group not in GROUPS):
                raise step.error(f"!{command.name} would change the learners' room.", each)

    async def _add_fresh_values(self, step: Step, scope: dict[str, Any]) -> Picture | None:
        """Add a question's fresh values to its scope. Returns its plot."""
        picture = None
        with open_sandbox(self._runner) as sandbox:
            for each in sorted(step.settings, key=lambda each: each.key != "start"):
                with located(step, each):
                    picture = await self._apply_setting(each, scope, sandbox) or picture
        alt = plain("".join(cards.texts(step, "alt", scope)))
        return picture and replace(picture, alt=alt or "The plot for this question.")

    async def _apply_setting(
        self, each: Setting, scope: dict[str, Any], sandbox: Sandbox
    ) -> Picture | None:
        if each.key == "let":
            scope[each.name] = work_out(each.value, scope, self._rng)
        elif each.key == "if" and not work_out(each.value, scope):
            raise UserError(f'"{each.value}" does not hold.')
        elif each.key == "room" and cards.command_in(each.value) not in _ONLY_LOOK:
            raise UserError('"room" runs only !predict, !explain or !eval.')
        elif each.key == "plot":
            result = await sandbox.run(command_line(each.value, scope))
            scope[each.name] = dict(result.values)
            if not result.scene:
                raise UserError("This command draws no plot.")
            return await self._workers.run(render, untitled(result.scene))
        elif each.key in ("run", "room") or (each.key == "start" and not self._room):
            where = self._room if each.key == "room" else None
            result = await sandbox.run(command_line(each.value, scope), where)
            scope[each.name] = dict(result.values)
        return None
