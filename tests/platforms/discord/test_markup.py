"""Text stays text, and fits."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from bot.core.messages import Picture, Reply
from bot.platforms.discord.markup import markdown, with_slashes
from bot.platforms.discord.payload import build_payload
from bot.text import code

TRICKY = st.text("ab1.*_~`|\\[]()<>#+-:@ ", min_size=1).map(str.strip).filter(bool)


@given(TRICKY, TRICKY)
def test_a_markdown_parser_gives_back_the_text_and_the_code(text, maths):
    parser = MarkdownIt("commonmark").enable("strikethrough")
    _, line, _ = parser.parse(markdown(text + code(maths)))
    pieces = [(piece.type, piece.content.replace("\u200b", "")) for piece in line.children]
    assert pieces == [("text", text), ("code_inline", maths)]


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("||spoiler|| <@1> :smile:", r"\|\|spoiler\|\| \<@1> \:smile:"),
        ("a\n# big\n-# small\n> quote\n1. one", "a\n\\# big\n\\-# small\n\\> quote\n1\\. one"),
        ("at 10:30, w = -0.5.", "at 10:30, w = -0.5."),
        ("See https://x.org/a_b_c.", "See <https://x.org/a_b_c>."),
        ("[bank](https://x.org)", r"\[bank](<https://x.org>)"),
        (code("a") + code("b"), "`a`\u200b`b`"),
        (code("a\n```b"), "```\na\n`\u200b`\u200b`b\n```"),
    ],
)
def test_discords_own_markup(text, shown):
    assert markdown(text) == shown


def test_only_commands_are_respelled():
    text = f"!no {code('!train')} {code('!= 1')}"
    assert markdown(with_slashes(text, "!")) == "!no `/train` `!= 1`"


@given(
    st.sampled_from(["a", "*", "😀", "\n-", code("x") + " "]), st.integers(1, 4000), st.booleans()
)
def test_any_reply_fits(piece, times, can_attach):
    reply = Reply(piece * times, picture=Picture(b"", "alt", "`" * 900), prompt="q")
    made = build_payload(reply, None, opening="<@123456789012345678> ", can_attach=can_attach)
    assert len(made.content.encode("utf-16-le")) // 2 <= 1800
