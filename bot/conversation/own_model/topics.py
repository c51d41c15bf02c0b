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
_ASKING = frozenset(WORDS["asking"].split())
_EDGE = r"\b"  # of a word, in a cue
Job = Callable[[Inquiry], Result]
JOBS: dict[str, Job] = {
    job.__name__: job
    for job in (
        points.mistakes,
        points.close_call,
        points.clusters,
        points.summary,
        weights.formula,
        weights.boundary,
        weights.odds_ratios,
        weights.importance,
        scores.quality,
        scores.overfitting,
        scores.improvement,
        scores.shortfall,
        learning.convergence,
        learning.cost_curve,
    )
}
_PREDICTED = {"winner", "prediction", "unknown"}  # keys in the values of a prediction
_ON_ONE = ("mistakes", "clusters", "shortfall")  # a number in these is a point, a cluster or a goal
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


def _names_theirs(said: Utterance) -> bool:
    """A small word names nothing, though "not" is a part of the class "not spam"."""
    return bool(named_in(" ".join(strange(said.words, "no")), their_words(said)))


def is_about_theirs(said: Utterance) -> bool:
    """Whether a sentence points at their model or the last reply, and is no general question."""
    points_at = matches(WORDS["theirs"], said.words) or _names_theirs(said)
    return points_at and not matches(WORDS["unless"], said.words)


def is_general(said: Utterance) -> bool:
    """Whether it asks about an idea, as "why is accuracy not enough?" does, even after a fit."""
    is_specific = printed.NUMERAL.search(said.words) or _names_theirs(said)
    return matches(WORDS["general"], said.words) and not is_specific


def strange(words: str, known: str) -> list[str]:
    """The words that are no part of asking, and whose stems are not among the known words."""
    stems = {word[:5].removesuffix("s") for word in re.findall(r"[^\W_]+", known.lower())}
    said = re.findall(r"[^\W_]+(?:'\w+)?", words)
    return [it for it in said if it not in _ASKING and it[:5].removesuffix("s") not in stems]


def cued(said: Utterance) -> list[str]:
    """The topics whose cue is in the sentence, beside little else."""
    words, theirs = printed.NUMERAL.sub("", said.words), " ".join(their_words(said))
    last = said.turns[0].reply.picture
    drawn = f"{WORDS['in_pictures']} {last.alt if last else ''}"
    return [
        topic
        for topic, cue in WORDS["cues"].items()
        if matches(cue, said.words)
        and len(strange(words, f"{cue.replace(_EDGE, ' ')} {theirs} {drawn}"))
        <= (0 if topic == "picture" else 1 + is_about_theirs(said))
    ]


async def answer(said: Utterance, topic: str) -> Reading | None:
    # Numbers that I never printed belong to some other model, such as one in their own code.
    for numeral in printed.NUMERAL.findall(said.words) if topic not in _ON_ONE else ():
        if all(printed.find(numeral, turn.reply) is None for turn in said.turns):
            return None
    if topic in ("quality", "shortfall") and matches(
        r"\b(?:precision|recall|f1|auc|roc)\b", said.words
    ):
        return None
    if topic == "picture":
        return await _picture(said)
    last = last_result(said)
    values = dict(last.reply.values) if last else {}
    if topic == "quality" and "baseline" in values and "loss" not in said.words:
        return Reading(Result(scores.judge(values)), last)
    if topic == "boundary" and "r2" in values and "boundar" not in said.words:
        topic = "formula"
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
    last = next((it for it in said.turns if _PREDICTED & it.reply.values.keys()), None)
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
