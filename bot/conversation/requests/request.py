"""A sentence taken apart for one intent: its command's arguments, and the words that are left.

After `Do:`, a command may end in `{numbers}`, `{point}` or `{words}`. The wordings of the last show
in [brackets] where the words stand. With none of these, the command's declaration says what to look
for: points, a value that it suggests, or numbers if an example of it has only those.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property

from bot.conversation import english
from bot.conversation.english import compiled
from bot.conversation.notes import Note
from bot.conversation.notes.keywords import normalise
from bot.conversation.requests.points import FILLER, cut_points, take_columns
from bot.conversation.requests.slots import ENGLISH, VALUE, reworded, take_options
from bot.core.arguments import nearest
from bot.core.declaration import Command
from bot.core.messages import Call
from bot.datasets.sets import SETS

LONGEST = 400  # characters besides the points; more is a story, and slow to search
_DO = re.compile(r"!(\w+) ?(.*?) ?(?:\{(\w+)\})?")
_ENDING = re.compile(r"(?<=\w{3})(?:(?:(?<=(\w))\1)?(?:ing|ed)|es|e|(?<!s)s)\Z")
_ALIKE: dict[str, str] = {
    _ENDING.sub("", word): line.split()[0] for line in ENGLISH["alike"] for word in line.split()
}


@dataclass(frozen=True)
class Request:
    call: Call
    rest: str  # what is left of the sentence
    slots: frozenset[str]  # what was filled in, as "=data", "=degree" or "=model:tree"

    @cached_property
    def words(self) -> frozenset[str]:
        """The stems of the words that are left and say something."""
        return frozenset(map(stem, telling(self.rest)))


def telling(words: str) -> list[str]:
    words = re.sub(r"\b(?:how|what) about\b|'", "", words)
    return [word for word in re.findall(r"\b[^\W\d_]\w*", words) if word not in FILLER]


def stem(word: str) -> str:
    """The same for a word's forms, and for the words that are alike."""
    bare = _ENDING.sub("", word)
    return _ALIKE.get(bare, bare)


def parts_of(intent: Note) -> tuple[str, str, str]:
    """The name of its command, the words that always follow, and its placeholder."""
    found = _DO.fullmatch(intent.action)
    return (found[1], found[2], found[3] or "") if found else ("", "", "")


def takes_data(command: Command) -> bool:
    return command.takes_file and "features" in command.options


def take_apart(
    text: str, intent: Note, command: Command, suggested: Sequence[str]
) -> Request | None:
    _, fixed, wanted = parts_of(intent)
    given, slots = "", set()
    if wanted == "words" and len(text) <= LONGEST:
        given, text = _cut_words(text, intent)
    elif takes_data(command) and not fixed:
        given, text = cut_points(text, command)
        slots |= {"=points"} if len(re.findall(VALUE, given)) >= 4 else set()
    if len(text) > LONGEST:
        return None
    rest = reworded(english.core(text), ENGLISH["rewordings"])
    if not (given or wanted or (command.actions and not fixed)):
        names = [each[len(fixed) :].strip() for each in suggested if each.startswith(fixed)]
        given, rest = _take_name(rest, names)
    options, rest = take_options(rest, command)
    if given in SETS and takes_data(command):
        columns, rest = take_columns(rest, _header(given), SETS[given].label)
        options |= columns
    slots |= {"=data"} if given else set()
    if wanted in ("numbers", "point") or (not (given or wanted) and _takes_numbers(command, fixed)):
        given = " ".join(re.findall(VALUE, rest))
        slots |= {"=numbers"} if given else set()
        rest = re.sub(VALUE, ";", rest)
    for name, value in options.items():
        slots.add(f"={name}:{value}" if name in ("model", "label") else f"={name}")
        slots |= {"=several"} if "," in value and name != "features" else set()
    if "=several" in slots:
        slots = {each.partition(":")[0] for each in slots}
    return Request(Call(command.name, f"{fixed} {given}".strip(), options), rest, frozenset(slots))


@cache
def _header(name: str) -> tuple[str, ...]:
    return SETS[name].table().header


def _takes_numbers(command: Command, fixed: str) -> bool:
    example = compiled(rf"!{command.name} {fixed}[-\d. ]+")
    return not takes_data(command) and any(example.fullmatch(e.line) for e in command.examples)


def _take_name(words: str, names: Sequence[str]) -> tuple[str, str]:
    """The first of these names in the sentence, be it in the singular or with a slip in it."""
    for name in sorted(filter(None, names), key=len, reverse=True):
        loose = "[ _-]?".join(map(re.escape, re.split("[ _-]", normalise(name).removesuffix("s"))))
        if found := compiled(rf"\b{loose}s?\b").search(words):
            return name, found.re.sub("", words)
    for word in re.findall(r"[a-z]{5,}", words):
        if (meant := nearest(word, names)) and meant[0] == word[0]:
            return meant, words.replace(word, "")
    return "", words


def _cut_words(text: str, intent: Note) -> tuple[str, str]:
    """What stands where a wording has its brackets, by the longest run of words before them."""
    frames = [re.split(r"\[.*\]", each.lower()) for each in intent.questions if "[" in each]
    leads = {" ".join(head.split()[n:]) for head, _ in frames for n in range(len(head.split()))}
    found = [m for lead in leads if (m := compiled(rf"(?i)\b{re.escape(lead)}\b:? +").search(text))]
    found = [match for match in found if telling(match[0].lower())] or found
    if not found:
        return "", text
    lead = max(found, key=lambda match: (len(match[0].split()), match.end()))
    tails = "|".join(re.escape(tail) for _, tail in frames if tail)
    words = re.sub(r"(?i)\Athe (?:word|term) ", "", text[lead.end() :])
    end = compiled(
        rf"(?i)(?:{tails})?(?:\W+(?:{english.COURTESY}|pl[sz]|for me))*[ ?.!]*\Z"
    ).search(words)
    assert end is not None  # the pattern matches the empty string
    return words[: end.start()], f"{text[: lead.end()]} {end[0]}"
