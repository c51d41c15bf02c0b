"""Questions about one number, by its digits ("what's the 6.4?") or its name ("what's my bias?")."""

import re
from collections.abc import Sequence
from dataclasses import replace

from bot.conversation.own_model import printed, topics
from bot.conversation.own_model.meanings import (
    MEANINGS,
    OUTCOMES,
    Fields,
    Value,
    numbers_in,
    outcomes,
)
from bot.conversation.utterance import Reading, Utterance
from bot.core.messages import Result
from bot.models import store
from bot.models.inspecting import named_in, scores
from bot.text import plain

_NAMES = {
    key: re.compile(rf"(?<![\w-])(?:{entry['names']})(?![\w²-])")
    for key, entry in MEANINGS.items()
    if "names" in entry
}
_QUESTION = re.compile(r"\b(?:wh\w+|how|mean\w*|explain|understand|interpret|tell|remind)\b")
_JUDGING = re.compile(
    r"\b(?:good|bad|ok|okay|decent|fine|enough|acceptable|great|better than \w+|too \w+)\b"
    r"|\b(?:is|was) (?:an?|it|that|this|[\d.%]+) .*?(?:high|low|big|small|large|a lot)$"
)
_NEW_INPUT = re.compile(r"\b(?:(?:what|how) about|if|would|predict|try|set|make|change|with|for)\b")
_TALLY = re.compile(r"\b(\d+) ?(?:/|of|out of) ?\d+\b")
_JUDGED = {"accuracy", "correct", "log_loss", "cost", "r2", "rmse", "inertia", "squared_error"}


async def by_digits(said: Utterance) -> Reading | None:
    words = _TALLY.sub(r"\1", said.words)
    numerals = printed.NUMERAL.findall(words)
    judging = _JUDGING.search(words)
    asks = _QUESTION.search(words) or (words in numerals and "?" in said.text)
    if not (0 < len(numerals) <= 2 and (said.intent or judging or asks)):
        return None
    # The reply that printed a number comes before my own talk about it.
    for turn in sorted(said.turns, key=lambda turn: turn.call.name == "ask"):
        found = [printed.find(numeral, turn.reply) or [] for numeral in numerals]
        if all(found) and "note" not in turn.reply.values:
            break
    else:
        return None
    # The more digits agree, the less likely it is that the sentence is about something else.
    digits = min(
        len(printed.amount(it).normalize().as_tuple().digits) + ("." in it) for it in numerals
    )
    rest = printed.NUMERAL.sub("", _JUDGING.sub("", words))
    strange = _strange(rest, plain(turn.reply.text))
    if len(strange) > (0 if digits < 3 else 2 if digits < 4 else 5) + bool(said.intent):
        return None
    if _NEW_INPUT.search(words[: words.find(numerals[0])]) and digits < 4:
        return None
    values = [value for each in found for value in _narrowed(each, words)]
    if digits < 3 and ("=" in words or _names_others(words, values)):
        return None
    if words != said.words:
        values = [it for it in values if it.key in ("correct", "errors")]
    if not values:
        return None
    if judging and _JUDGED & {value.key for value in values}:
        is_loss = values[0].key in ("log_loss", "cost", "squared_error")
        judged = await topics.answer(replace(said, words="loss" * is_loss), "quality")
        return Reading(judged.answer, turn) if judged and turn is topics.last_result(said) else None
    if judging and values[0].key in ("steps", "lr"):
        return await topics.answer(said, "convergence")
    return Reading(Result(_with_verdict(values, words)), turn)


async def by_name(said: Utterance, keys: Sequence[str] = ()) -> Reading | None:
    words, last = said.words, topics.last_result(said)
    keys = keys or [key for key, names in _NAMES.items() if names.search(words)]
    if not keys or printed.NUMERAL.search(words):
        return None
    values = _named(last.reply.values if last else {}, keys, words)
    values = values or (printed.by_words(keys, last.reply) if last else [])
    if not said.intent:
        is_quoted, is_fresh = re.search('["“]', words), last in said.turns[:1]
        is_shown = values and (is_quoted or (is_fresh and re.search(r"\bthe\b", words)))
        strange = _strange(_JUDGING.sub("", words), " ".join(topics.their_words(said)))
        is_general = topics.matches(topics.WORDS["not_a_value"], words)
        if strange or is_general or not (is_shown or topics.is_about_theirs(said)):
            return None
        theirs = set(re.findall(r"[^\W_]+", " ".join(topics.their_words(said)).lower()))
        rest = " ".join(word for word in words.split() if word not in theirs)
        if values and " and " not in words and _names_others(rest, values):
            return None
    if _JUDGING.search(words) and _JUDGED & {*keys}:
        return await topics.answer(said, "quality")
    if values and re.search(r"\b(?:negative|minus)\b(?! or)", words) and keys[0] not in OUTCOMES:
        values = [value for value in values if value.amount < 0]
        if not values:
            return None
    if values:
        return Reading(Result(_with_verdict(values, words)), last)
    return await _of_model(said, keys)


async def _of_model(said: Utterance, keys: Sequence[str]) -> Reading | None:
    """A value that the last result does not have, from the speaker's model."""
    ctx, words = said.ctx, said.words
    if not store.find(ctx.env.db, ctx.room, ctx.person.id):
        return None
    if not (result := await topics.inspect(said, scores.all_values)):
        return None
    if values := _named(result.values, keys, words):
        return Reading(Result(_with_verdict(values, words), values=result.values))
    if not (name := MEANINGS[keys[0]].get("called")):
        return None
    usual = _named(result.values, ["accuracy", "r2", "inertia"], "")
    text = f"Your model, {result.values['family']}, has no {name}. {printed.explained(usual[:1])}"
    return Reading(Result(text if usual else text.partition(". ")[0] + "."))


def _with_verdict(values: Sequence[Value], words: str) -> str:
    """Their meanings, after a verdict if one is asked for on a score that runs up to 1."""
    verdict, amount = "", values[0].amount
    if _JUDGING.search(words) and values[0].key in ("precision", "recall", "f1", "auc"):
        verdict = f"It is {'high' if amount >= 0.8 else 'fair' if amount >= 0.65 else 'low'}. "
    return verdict + printed.explained(values)


def _strange(words: str, known: str) -> list[str]:
    """As `topics.strange`, where the name of any number is also at home."""
    for names in _NAMES.values():
        words = names.sub(" ", words)
    return topics.strange(words, known)


def _names_others(words: str, values: Sequence[Value]) -> bool:
    """Whether the sentence names a quantity that none of the values is."""
    for key in {value.key for value in values} & _NAMES.keys():
        words = _NAMES[key].sub(" ", words)
    return any(names.search(words) for names in _NAMES.values())


def _narrowed(values: list[Value], words: str) -> list[Value]:
    named = [it for it in values if it.key in _NAMES and _NAMES[it.key].search(words)]
    return named or values


def _named(shown: Fields, keys: Sequence[str], words: str) -> list[Value]:
    """The values under those keys, and of those only the features and classes that are named."""
    shown = {**shown, **outcomes(shown)}
    values = [
        value
        for value in numbers_in({key: it for key, it in shown.items() if key != "best"})
        if value.key in keys and (value.amount or value.key not in ("penalties", "l2"))
    ]
    for axis in ("term", "class", "positive"):
        # In "the weight of top speed", the first "weight" is no feature, even if there is one.
        rest = _NAMES["weights"].sub("", words, count=1)
        named = named_in(rest, list({it.fields.get(axis, "") for it in values}))
        values = [it for it in values if not named or it.fields.get(axis) in named]
    return list({(value.shown, value.place, value.meaning): value for value in values}.values())
