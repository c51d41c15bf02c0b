"""What a command does, asked for in plain words."""

import asyncio
import math
from typing import Annotated

import pytest

from bot.conversation import english
from bot.conversation.notes import note_search, read_notes
from bot.conversation.requests.request import parts_of
from bot.conversation.requests.slots import take_options
from bot.core.declaration import Example, command
from bot.core.messages import Result
from bot.core.options import Option, one_of, whole, yes_or_no
from bot.models.commands.compare import compare
from bot.models.commands.evaluate import evaluate
from bot.models.commands.train import train
from tests.conversation.talk import tell

OPTIONS = [
    (train, "degree three and 5,000 epochs", {"degree": "3", "steps": "5000"}),
    (train, "two hundred steps 0.1 lr, no scaling", {"steps": "200", "lr": "0.1", "scale": "no"}),
    (train, "a 2nd degree fit, lambda of 1e-3", {"degree": "2", "l2": "1e-3"}),
    (train, "without regularisation, by gd", {"l2": "0", "solver": "gd"}),
    (train, "4 levels deep", {"model": "tree", "depth": "4"}),
    (train, "with 2 features", {}),
    (evaluate, "hold out twenty five percent", {"test": "25%"}),
    (evaluate, "an 80/20 split", {"test": "20%"}),
    (compare, "degrees 1, 2 and 6 and 500 steps", {"degree": "1,2,6", "steps": "500"}),
    (compare, "tree versus logistic", {"model": "tree,logistic"}),
]
# In order, in one room.
REQUESTS = [
    ("fit a degree 3 curve to moons with a little regularisation", "!train moons degree=3 l2=0.1:"),
    ("make a decision tree of depth 2 on penguins", "!train penguins model=tree depth=2:"),
    ("cluster iris into three groups", "!kmeans iris k=3:"),
    ("cluster (1,1) (1,2) (8,8) (9,8) into 2 groups", "!kmeans (1,1) (1,2) (8,8) (9,8) k=2:"),
    ("predict price from size on houses", "!regress houses features=size label=price:"),
    ("train on iris please", "!train iris:"),
    ("train circles with degree 2", "!train circles degree=2:"),
    ("whats the accuracy on a test set?", "!eval test=0.3:"),
    ("plot my model", "!plot:"),
    ("give me the notebook", "!notebook:"),
    ("can you train on these points: (1,1) Blue, (2,1) Blue, (3,2) Red, (4,3) Red", "P(Red)"),
    ("fit a line through (1,3), (2,5) and (3,7)", "R² = 1"),
    ("add 3 and 4", "= 7"),
    ("train on 2 moons", "!train moons:"),
    ("plot iris", "!data iris:"),
    ("cluster it into 3", "!kmeans iris k=3:"),
    ("x is 1,2,3,4 and y is 3,5,7,9, fit a line", "y = 1 + 2·x"),
    ("add a red point at 3, 2", "#1 (3, 2) red"),
    ("take back my last point", "The board is empty"),
    ("where's the transcript", "!log:"),
    ("search the log for log loss", "!search log loss:"),
    ("delete my data", "cannot be undone"),
    ("train on titanic", 'no data set "titanic"'),
    ("train iris with 7", 'what to do with "7"'),
    ("train 0 0 off; 0 1 on; 1 0 on; 1 1 on", "P(on)"),
]
NO_REQUESTS = [
    "how does training work?",
    "what does predict do?",
    "what is a confusion matrix",
    "logistic regression",
    "why cant a neuron learn xor",
    "dont clear the board",
]


@pytest.mark.parametrize(("declared", "sentence", "options"), OPTIONS)
def test_options_are_read_by_the_declaration(declared, sentence, options):
    assert take_options(english.core(sentence), declared)[0] == options


async def test_a_request_runs_its_command(chat):
    for sentence, shown in REQUESTS:
        assert shown in await tell(chat, sentence), sentence


async def test_a_question_about_an_idea_runs_nothing(chat):
    for sentence in NO_REQUESTS:
        assert not (await tell(chat, sentence)).startswith(("!", "Shall I run")), sentence


async def test_a_point_is_read_by_its_features_names(chat):
    await chat.say("!train flowers")
    p = 1 / (1 + math.exp(22.53 - 6.365 * 3 - 3.14 * 1))
    for sentence in (
        "what would it say for a flower with length 3 and width 1?",
        "is a flower 1 wide and three long red or blue",
        "predict for 3 and 1",
    ):
        assert f"P(red) = {p:.3f}"[:-1] in await tell(chat, sentence), sentence


async def test_other_peoples_points_go_only_after_a_yes(chat):
    await chat.say("!add flowers")
    assert "Shall I run !clear?" in await tell(chat, "wipe the whiteboard", "teacher")
    assert "8 points" in await chat.say("!points")
    assert "The board is empty" in await tell(chat, "yes", "teacher")


async def test_a_mentor_schedules_a_class_and_a_learner_cannot(chat):
    sentence = "can you book the k-means lesson for friday at 6pm?"
    assert "Only a mentor" in await tell(chat, sentence)
    assert "18:00" in await tell(chat, sentence, "teacher")


async def test_a_refused_command_can_come_to_another_on_the_same_model(chat):
    reply = await asyncio.wait_for(tell(chat, "regress houses with size"), 60)
    assert "!regress houses features=size:" in reply


async def test_a_long_line_is_a_request_only_if_it_is_mostly_points(chat):
    points = "; ".join(f"{n} 1 {'red' if n > 40 else 'blue'}" for n in range(1, 81))
    assert "80 points" in await tell(chat, f"can you add {points}")
    assert not (await tell(chat, "can you compare degree " + "1, " * 2500)).startswith("!")


async def test_every_command_has_wordings(chat):
    notes = chat.env.note_search.notes()
    worded = {parts_of(note)[0] for note in notes} - {""}
    commands = chat.env.dispatcher.runner.commands.keys()
    assert worded <= commands
    assert commands - worded <= {"ask", "help", "quiz", "recap", "review", "score"}


async def test_a_new_command_needs_only_wordings(chat, monkeypatch):
    @command("Basics", examples=[Example("!bake rye", "rye")])
    async def bake(
        ctx,
        flour: Annotated[str, Option("Which", suggest=lambda _: ["rye", "spelt"])] = "",
        *,
        loaves: Annotated[int, Option("How many", whole(1, 50))] = 1,
        crust: Annotated[str, Option("Its kind", one_of("soft", "crisp"))] = "soft",
        salt: Annotated[bool, Option("Whether", yes_or_no)] = True,
    ):
        return Result(f"{loaves} {crust} {flour}, salt {salt}")

    chat.env.dispatcher.runner.install([bake])
    wordings = read_notes("## Some bread\n- make rye bread\n\nDo: `!bake`", intents=True)
    shipped = note_search.read_note_files
    monkeypatch.setattr(note_search, "read_note_files", lambda files: [*shipped(files), wordings])
    reply = await tell(chat, "could you make twelve loaves of crisp spelt bread without salt?")
    assert reply == "!bake spelt loaves=12 crust=crisp salt=no: 12 crisp spelt, salt False"
