"""The outbox on a made-up clock, at the default pace."""

import re

from hypothesis import given
from hypothesis import strategies as st

from bot.core.messages import Attachment, Message, Outgoing, Picture, Reply
from bot.platforms.irc.outbox import Delivery, Outbox, TokenBucket
from bot.platforms.irc.outbox.layout import cut, one_row, size
from bot.platforms.irc.outbox.target_queue import PER_PERSON_LIMIT
from tests.support.chat import CLASS, person

WIDTH = 450


def plot(name, format="png"):
    return Picture(b"", "alt", "\n".join(f"{name} row {row}" for row in range(8)), format)


class Wire:
    def __init__(self, burst=4, rate=0.5):
        self.outbox, self.bucket, self.now = Outbox(), TokenBucket(burst, rate, burst, 0), 0.0
        self.sent, self.results, self.closed = [], [], set()

    @property
    def lines(self):
        return [line for _, _, line in self.sent]

    def add(self, text, to=None, target="#class", links=None, **fields):
        who = to and person(to)
        asked = who and Message(CLASS, who, f"command {len(self.results)} at {self.now} {text}")
        outgoing = Outgoing(CLASS, Reply(text, **fields), who, asked, **links or {})
        self.outbox.add(target, outgoing, Delivery(outgoing, self.results.append))
        self.flush()

    def flush(self):
        while self.bucket.available(self.now) >= 1:
            target = self.outbox.due(self.now, self.bucket, lambda p: p not in self.closed)
            if target is None:
                return
            line = self.outbox.take(target, WIDTH, self.now, self.bucket)
            self.sent.append((self.now, target, line.text))
            line.confirm()
            self.bucket.spend(self.now)

    def run(self, seconds=None):
        """For that long, or until all is out."""
        end = self.now + (seconds or 10_000)
        while self.now < end and (seconds or self.outbox):
            self.now += min(0.05, seconds or 1)
            self.flush()

    def when(self, text):
        return next(at for at, _, line in self.sent if text in line)


def test_a_lone_answer_goes_at_once_and_in_full():
    wire = Wire()
    for turn in range(3):
        wire.add(f"the long form {turn}", "ana", short="short")
    assert wire.sent == [(0, "#class", f"ana: the long form {turn}") for turn in range(3)]


def test_with_no_throttle_nobody_waits_for_a_crowd():
    wire = Wire(1000, 1000)
    for n in range(50):
        wire.add("long", f"p{n}", short="short", picture=plot(n))
    assert len(wire.lines) == 50 * 9 and wire.results == [True] * 50


def test_thirty_sigmoids_fit_in_the_burst_even_if_they_trickle_in():
    for gap in (0.001, 0.01, 0.03):
        wire = Wire()
        for n in range(30):
            long = f"σ({n}) = 1/(1 + e^-{n}) = 0.57{n:02}, above 0.5, so class 1."
            wire.add(long, f"learner{n}", short=f"σ({n}) = 0.57{n:02}")
            wire.run(gap)
        wire.run()
        assert wire.sent[-1][0] < 2.2
        for n in range(30):
            assert re.search(rf"learner{n}: σ\({n}\)[^|]*0.57{n:02}", "|".join(wire.lines))


def test_numbers_go_before_pictures_and_stale_ones_are_owned_up_to():
    wire = Wire()
    for n in range(30):
        wire.add(f"long {n} " * 45, f"p{n}", short=f"result {n}; ".ljust(90, "x"), picture=plot(n))
        wire.run(0.04)
    wire.run()
    assert wire.when("p29: ") < 12 < wire.when("row 7")
    assert wire.when("p29: ") < wire.when("row 0")
    notes = " ".join(line for line in wire.lines if "!plot" in line)
    for n in range(30):
        assert f"{n} row 7" in wire.lines or re.search(rf"\bp{n}[,:]", notes)
    assert len(wire.lines) < 32 and wire.results == [True] * 30


def test_a_crowd_is_answered_in_short_to_its_end_and_then_in_full_again():
    wire = Wire(burst=1)
    for n in range(11):
        wire.add(f"{n} " + "long " * 60, f"p{n}", short=f"{n} ".ljust(100, "x"))
    wire.run()
    assert [line.count("|") + 1 for line in wire.lines] == [1, 4, 4, 2]
    wire.add("in full", "ana", short="short")
    wire.run()
    assert wire.lines[-1] == "ana: in full"


def test_a_repeated_picture_and_answer_are_sent_once():
    wire = Wire()
    for name in ("ana", "bo", "cy", "di"):
        wire.add("8 of 8", name, picture=plot("same"))
    wire.run()
    assert wire.lines[-8:-6] == ["same row 0  ← ana, bo, cy, di", "same row 1"]
    assert len(wire.lines) == 10 and "bo, cy, di: 8 of 8" in wire.lines


def test_a_newer_plot_replaces_one_that_has_not_begun():
    wire = Wire()
    wire.add("trained", "ana", picture=plot("old"))
    wire.add("predicted", "ana", picture=plot("new"))
    wire.run()
    assert wire.lines[2] == "new row 0  ← ana (your latest plot only)" and len(wire.lines) == 10


def test_a_lesson_keeps_its_order_words_and_pictures_beside_a_flood():
    wire = Wire()
    for n in range(5000):
        wire.add(f"{n} " + "x" * 400, "flooder")
    assert wire.outbox.answers == PER_PERSON_LIMIT + 1
    wire.add("look", short="no", picture=plot("lesson"))
    wire.add("as you saw")
    wire.add("yours", "ana")
    wire.add("elsewhere", "bo", target="#other")
    wire.run()
    lesson = [line for line in wire.lines if ":" not in line]
    assert lesson == ["look", *plot("lesson").text.split("\n"), "as you saw"]
    assert max(wire.when("yours"), wire.when("elsewhere")) < 11 and wire.when("as you saw") < 45
    assert f"left out {wire.results.count(False)} of the answers" in wire.lines[-1]
    assert len(wire.results) == 5004


def test_many_private_conversations_leave_the_channel_every_other_line():
    wire = Wire(burst=1)
    for n in range(30):
        wire.add("psst", f"p{n}", target=person(f"p{n}"))
    for n in range(3):
        wire.add(f"step {n}")
    wire.run()
    assert wire.when("step 2") < 11 and wire.lines.count("psst") == 30


def test_nothing_is_settled_while_its_place_is_closed():
    wire = Wire()
    wire.closed.add("#class")
    wire.add("later", "ana", picture=plot("kept"))
    wire.run(100)
    assert wire.sent == wire.results == []
    wire.closed.clear()
    wire.run()
    assert len(wire.lines) == 9 and wire.results == [True]


def test_links_take_the_place_of_plots_and_their_lack_is_explained():
    wire, file = Wire(100, 100), Attachment("class.ipynb", b"")
    links = {"picture_url": "https://x/p.gif", "file_url": "https://x/f"}
    wire.add("Done.", "ana", picture=plot("a", "gif"), file=file, links=links)
    assert wire.lines == ["ana: Done. https://x/p.gif https://x/f"]
    wire.add("Done.", "ana", picture=plot("a", "gif"), file=file)
    assert re.search("class.ipynb or the animation.*public_url", wire.lines[1])
    assert len(wire.lines) == 10


def test_rows_are_joined_and_cut_after_a_sentence_where_that_is_free():
    assert one_row("Scores:\n a 1 \n\nb 2.\nDone") == "Scores: a 1 · b 2. Done"
    assert cut("One two. Three four five", 20) == ("One two.", "Three four five")
    assert cut("A. Three four five six seven", 20) == ("A. Three four five", "six seven")


replies = st.tuples(
    st.sampled_from([None, "ana", "bo", "cy"]),
    st.sampled_from(["#a", "#b", person("ana")]),
    st.text("σ🙂x .\n\r\0", max_size=20),
    st.integers(1, 60),
    st.sampled_from([None, plot("one"), plot("two")]),
    st.sampled_from([0.01, 0.5, 3]),
)


@given(st.lists(replies, max_size=12))
def test_every_reply_goes_out_once_in_order_and_within_the_budget(queued):
    wire = Wire()
    for n, (to, target, text, times, picture, pause) in enumerate(queued):
        wire.add(f"<{n}> {text * times}", to, target, short=f"<{n}>", picture=picture)
        wire.run(pause)
    wire.run()
    assert wire.results == [True] * len(queued)
    for index, (at, _, line) in enumerate(wire.sent):
        assert 0 < size(line) <= WIDTH and not re.search("[\0\r\n]", line)
        assert index + 1 <= 4 + at * 0.5 + 1e-6
    said = [(int(n), target) for _, target, line in wire.sent for n in re.findall(r"<(\d+)>", line)]
    assert sorted(said) == [(n, each[1]) for n, each in enumerate(queued)]
    for lane in {each[:2] for each in queued}:
        order = [n for n, _ in said if queued[n][:2] == lane]
        assert order == sorted(order)
