"""Questions that take a look into the speaker's model, which a worker does."""

import re
import tomllib
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from bot.conversation.memory import Turn
from bot.conversation.own_model import printed
from bot.conversation.utterance import Reading, Utterance
from bot.core.messages import Call, Result
from bot.datasets import Origin
from bot.models.commands import current
from bot.models.inspecting import Inquiry, learning, named_in, picture, points, scores, weights
from bot.text import code
from bot.whiteboard.replies import quoted
from bot.whiteboard.store import boards

WORDS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
Job = Callable[[Inquiry], Result]
JOBS: dict[str, Job] = {
    job.__name__: job
    for job in (
        points.mistakes,
        points.close_call,
        points.clusters,
        weights.formula,
        weights.boundary,
        weights.odds_ratios,
        weights.importance,
        scores.quality,
        scores.overfitting,
        scores.improvement,
        learning.convergence,
        learning.cost_curve,
    )
}
_NOT_THE_MODEL = ("try", "compare", "step", "surface")  # they show other weights than its own


def matches(pattern: str, words: str) -> bool:
    return bool(re.search(pattern.replace("\n", ""), words))


def last_result(said: Utterance) -> Turn | None:
    """The latest turn that ran a command, past any talk about it."""
    return next((it for it in said.turns if it.call.name != "ask" and it.reply.values), None)


def their_words(said: Utterance) -> list[str]:
    """The names in the last result: its features, its classes, and what the data is called."""
    last = last_result(said)
    values = last.reply.values if last else {}
    lists = (values.get(key) or () for key in ("terms", "features", "classes", "scores"))
    source = str(values.get("source", "")).partition(" (")[0].removeprefix("the ")
    return [*(str(it) for names in lists for it in names), values.get("label", ""), source]


def is_about_theirs(said: Utterance) -> bool:
    """Whether a sentence points at their model or the last reply, and is no general question."""
    points_at = matches(WORDS["theirs"], said.words) or named_in(said.words, their_words(said))
    return bool(points_at) and not matches(WORDS["unless"], said.words)


async def answer(said: Utterance, topic: str) -> Reading | None:
    # Numbers that I never printed belong to some other model, such as one in their own code.
    for numeral in printed.NUMERAL.findall(said.words) if topic != "mistakes" else ():
        if all(printed.find(numeral, turn.reply) is None for turn in said.turns):
            return None
    if topic == "quality" and matches(r"\b(?:precision|recall|f1|auc|roc)\b", said.words):
        return None
    if topic == "picture":
        return await _picture(said)
    last = last_result(said)
    values = dict(last.reply.values) if last else {}
    if topic == "quality" and "baseline" in values and "loss" not in said.words:
        return Reading(Result(scores.judge(values)), last)
    if topic == "overfitting" and values.get("on") == "held-out":
        return Reading(Result(scores.gap(values)), last)
    is_other = values.get("on") == "held-out" or values.get("threshold") not in (None, 0.5)
    if topic == "mistakes" and is_other and "confusion" in values:
        return Reading(Result(points.mix_ups(values)), last)
    if not (result := await inspect(said, JOBS[topic])):
        return None
    if last and (last.call.name in _NOT_THE_MODEL or is_other):
        aside = f"This is your saved model on all its data, not that {code('!' + last.call.name)}."
        return Reading(replace(result, text=f"{result.text} {aside}"), last)
    return Reading(result)


async def inspect(said: Utterance, job: Job) -> Result | None:
    """Run a job on the speaker's model. Points of the board are named and quoted as it has them."""
    ctx = said.ctx
    if not (model := await current.find(ctx)):
        return None
    on_board = model.data.origin is Origin.BOARD
    quotations = quoted(boards.load(ctx.env.db, ctx.room).points) if on_board else ()
    names = [it.text for it in quotations] if len(quotations) == len(model.data) else []
    result = await ctx.env.workers.run(job, Inquiry(model, said.words, names))
    if names:
        quotations = tuple(it for it in quotations if it.text in result.text)
    else:  # the rows cannot be told apart, so the whole reply rests on all of them
        quotations = tuple(replace(it, text="") for it in quotations)
    values = {**result.values, "about": job.__name__, "family": model.family.called}
    return replace(result, quotations=quotations, values=values)


async def why_predicted(said: Utterance) -> Reading | None:
    """`!explain`, for the point in the sentence or else the last one predicted."""
    typed = printed.NUMERAL.findall(said.words)
    last = next((turn for turn in said.turns if "point" in turn.reply.values), None)
    if last and all(printed.find(numeral, last.reply) is not None for numeral in typed):
        return Reading(Call("explain"), last)
    if typed:
        model = await current.peek(said.ctx)
        fits = model and len(typed) == len(model.data.columns)
        return Reading(Call("explain", " ".join(typed))) if fits else None
    return await answer(said, "mistakes") if "wrong" in said.words else Reading(Call("explain"))


async def _picture(said: Utterance) -> Reading | None:
    turn = next((turn for turn in said.turns if turn.reply.picture), None)
    if not (turn and turn.reply.picture):
        return None
    values, alt, guides = turn.reply.values, turn.reply.picture.alt.rstrip("."), WORDS["pictures"]
    kind = turn.call.name
    if kind == "plot" and "against the rest" in alt:
        kind = "each"
    elif values.get("about") == "cost_curve" or values.get("outcome") == "diverged":
        kind = "cost"
    is_usual = kind not in guides and values.keys() & {"model", "predictions"}
    if not (is_usual or (kind == "eval" and "rmse" in values)):
        return Reading(Result(f"{guides.get(kind, '')} It shows this: {alt}.".strip()), turn)
    if not (result := await inspect(said, picture.describe)):
        return None
    beside = "cost" if "steps" in values else "elbow" if "elbow_costs" in values else ""
    if beside and (result.values["whole"] or matches("curve|other|second", said.words)):
        result = replace(result, text=f"{result.text} {guides[beside]}")
    return Reading(result, turn)
