"""One network's class: its lesson, its scripted people, and all that they saw.

They know nothing but what the server sends them. Every command carries a number of its own, so that
it and its answer can be found again.
"""

import asyncio
import itertools
import re
from contextlib import suppress
from dataclasses import dataclass, field
from random import Random

from bot.course.commands.quiz import EARLIER
from bot.text import plain

LEARNERS = ("ana", "bo", "cy", "di")
ASKED = re.compile(r"Sum (\d+): what")
VERDICT = re.compile(r"(?:(\d+) of (\d+) got it\..*)?The answer is .* Verdict (\d+)\.")
_BOT = re.compile(r":mentor[_\d]*!\S+ (PRIVMSG|JOIN) :?#class(?: :(.*))?")
_PARTIAL = plain(EARLIER).strip()[:20]
_NUMBERS = itertools.count(100_000)


def lesson(questions):
    steps = (
        f"```run fit{n}\n!train flowers\nsay: Fit {n} gets {{{{fit{n}.correct}}}} right.\n```\n\n"
        f"```number q{n}\nSum {n}: what is {n} + 1000?\nanswer: {n + 1000}\nwithin: 0\n"
        f"explain: Verdict {n}.\ntopic: sums\n```\n"
        for n in range(questions)
    )
    return '+++\ntitle = "Storm"\nsummary = "Sums."\n+++\n\n## Sums\n\n' + "\n".join(steps)


@dataclass
class Ask:
    name: str
    text: str
    number: int
    sign: str  # what only its answer holds
    answer: str = ""
    refused: bool = False  # the bot said that it could not save it
    excused: bool = False  # the bot had said that it was saving nothing, and was then killed


@dataclass
class Seen:
    asks: list[Ask] = field(default_factory=list)
    said: list[str] = field(default_factory=list)  # by the bot, in the channel
    votes: dict[tuple[str, int], bool] = field(default_factory=dict)  # surely taken: right or not
    scores: dict[str, tuple[int, int, bool]] = field(default_factory=dict)  # right, of, partial
    waits: list[tuple[str, float | None]] = field(default_factory=list)  # a fault, and the wait


class Room:
    def __init__(self, network, server, questions, seed):
        self.network, self.server, self.seen = network, server, Seen()
        self.progress = 0.0  # of the storm; the last learner's votes keep the class in step with it
        self.joins, self.warned, self.ended = 0, False, False
        self.clients = {}
        self._questions, self._seed = questions, seed
        self._open, self._closings, self._splits = None, 0, 0
        self._refusals = dict.fromkeys((*LEARNERS, "teacher"), 0)
        self._unanswered, self._at_risk, self._read = {}, [], 0

    async def connect(self):
        """The teacher comes first, and so is the operator. Hers is the view that counts."""
        if self.clients:
            self.look()
        clients = {}
        for name in ("teacher", *LEARNERS, "flood"):
            clients[name] = await self.server.client(name, "#class")
            if name == "teacher":
                self.clients, self._read = {name: clients[name]}, 0
        self.clients = clients

    def look(self):
        """Take in what has arrived."""
        lines = self.clients["teacher"].lines
        for line in lines[self._read :]:
            if found := _BOT.fullmatch(line):
                self._hear(found[2]) if found[2] else self._welcome()
            elif re.search(r" 353 .*[ :@]mentor", line):
                self._welcome()
        self._read = len(lines)

    def _welcome(self):
        self.joins += 1

    def _hear(self, text):
        self.seen.said.append(text)
        if "I can't save anything" in text:
            self.warned = True
        elif "I can save again" in text:
            self.warned, self._at_risk = False, []
        elif asked := ASKED.search(text):
            self._open = int(asked[1])
        elif VERDICT.search(text):
            self._open, self._closings = None, self._closings + 1
        if re.search("what is|vote again|can save again", text):
            self.flooder_votes()
        self._splits += "vote again" in text
        self.ended |= "That is the class" in text
        name = text.partition(": ")[0]
        if name in self._refusals and re.search("could not save|is open|is running|!here", text):
            self._refusals[name] += 1
        for number in map(int, re.findall(r"\d{6}", text)):
            ask = self._unanswered.get(number)
            if ask and ask.name == name and ask.sign in text:
                self._unanswered.pop(number).answer = text
                self._at_risk += [ask] * self.warned

    def flooder_votes(self):
        """Or the class would wait for him at every question."""
        if self._open is not None:
            self.say("flood", f"!a {self._open + 1000}")

    def killed(self):
        """Call when the last lines of a killed bot have arrived."""
        self.look()
        for ask in self._at_risk:
            ask.excused = True
        self.warned, self._at_risk = False, []

    def say(self, name, text):
        if client := self.clients.get(name):
            client.say(text)

    def send(self, name, kind):
        n = next(_NUMBERS)
        text, sign = {
            "sum": (f"!sigmoid {n}", f"σ({n})"),
            "point": (f"!add {n} {n % 7} {'red' if n % 3 else 'blue'}", f"({n}, {n % 7})"),
            "fit": (f"!train 1 a{n}; 2 a{n}; 3 b{n}; 4 b{n}", f"b{n}"),
        }[kind]
        self._unanswered[n] = ask = Ask(name, text, n, sign)
        self.seen.asks.append(ask)
        self.say(name, text)
        return ask

    async def until(self, condition, seconds):
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while self.look() or not condition():
                    await asyncio.sleep(0.03)
                return True
        return False

    async def ask(self, name, kind, seconds):
        """Send a command, and wait for its answer, a refusal, or the bot's return from the dead."""
        self.look()
        before = (self.joins, self._refusals[name])
        ask = self.send(name, kind)
        await self.until(
            lambda: ask.answer or before != (self.joins, self._refusals[name]), seconds
        )
        ask.refused = not ask.answer and before[1] != self._refusals[name]
        return ask

    async def learn(self, name):
        """Work and vote until the class ends. A vote that was surely taken is never sent again."""
        dice, splits = Random(f"{self._seed}/{self.network}/{name}"), 0
        while not self.ended:
            await asyncio.sleep(dice.uniform(0.05, 0.6))
            self.look()
            n = self._open
            holds_back = name == LEARNERS[-1] and ((n or 0) + 1) / self._questions > self.progress
            if n is None or holds_back or ((name, n) in self.seen.votes and splits == self._splits):
                ask = await self.ask(name, dice.choice(["sum", "sum", "sum", "point"]), 3)
                ask.refused = False  # the refusal may have been of an earlier one
            else:
                splits = self._splits
                await self._vote(name, n)

    async def _vote(self, name, n):
        """Votes get no reply. One is taken if the bot answered before and after it, and no more."""

        def course():
            return self.joins, self._closings, self._refusals[name]

        right, before = (n + LEARNERS.index(name)) % 4 > 0, course()
        first = self.send(name, "sum")
        self.say(name, f"!a {n + 1000 if right else 7}")
        last = self.send(name, "sum")
        await self.until(lambda: last.answer or course() != before, 3)
        if first.answer and last.answer and course() == before:
            self.seen.votes[name, n] = right

    async def read_scores(self):
        for name in LEARNERS:
            client = self.clients[name]
            client.say("!score", "mentor")
            with suppress(AssertionError):
                found = await client.expect(rf"PRIVMSG {name} :You have (\d+) of (\d+).*", 10)
                self.seen.scores[name] = (int(found[1]), int(found[2]), _PARTIAL in found[0])
