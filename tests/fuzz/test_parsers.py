"""Options and notes. Points, files, sums, answers and lessons are fuzzed beside their own tests."""

from contextlib import suppress

from hypothesis import given
from hypothesis import strategies as st

from bot.conversation.notes import read_notes
from bot.core import registry
from bot.core.arguments import bind
from bot.core.messages import Call
from bot.errors import UserError

COMMANDS = registry.load()
KEYS = sorted({f" {key}=" for command in COMMANDS.values() for key in command.options})


def made_of(*pieces):
    return st.lists(st.sampled_from(pieces) | st.text(max_size=3), max_size=14).map("".join)


def bound(name, text):
    return bind(COMMANDS[name], Call(name, typed=text))


@given(made_of(*KEYS, *"=\"',\n ", "1", "-1e999", "nan", "²"))
def test_any_arguments_are_bound_or_refused(text):
    for name, command in COMMANDS.items():
        with suppress(UserError):
            assert bound(name, text).keys() <= {
                *command.options,
                command.text and command.text.name,
            }


@given(st.permutations(["flowers", "degree=2", "l2=0.5", "seed=7"]), st.sampled_from([" ", " \t "]))
def test_options_may_stand_anywhere(words, gap):
    assert bound("train", gap.join(words)) == bound("train", "flowers degree=2 l2=0.5 seed=7")


@given(made_of("\n## ", "\n", "\r\n", "\n- ", "\nPlot: ", "\nTry:", "`", "# ", "\x0c", "why"))
def test_any_file_of_notes_is_read_and_cannot_spoil_the_next_note(text):
    *notes, last = read_notes(f"{text}\n## Why?\n- How so?\n\nBecause.\n")
    assert all(note.question for note in notes)
    assert (last.questions, last.answer) == (("Why?", "How so?"), "Because.")
