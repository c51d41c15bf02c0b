"""Small talk, and a learner's own studies."""

from tests.conversation.talk import tell

SMALL_TALK = {
    "Hello!": ["hi", "Hello there!", "good morning all", "heyyy", "are you there?"],
    "You're welcome!": ["thanks!", "thx", "ok, thank you so much", "great, that helped a lot"],
    "Bye!": ["bye", "thanks, see you next week", "gotta go"],
    "Good.": ["ok cool", "oh i see", "that makes sense", "got it", "👍"],
    "I'm well": ["hi, how are you?"],
}


async def test_small_talk(chat):
    for reply, lines in SMALL_TALK.items():
        for line in lines:
            assert (await tell(chat, line)).startswith(reply), line


async def test_a_question_among_small_words_is_no_small_talk(chat):
    for line in ("is that good?", "hi, what is a bias?", "thanks, but why?", "ok is it fine"):
        assert not (await tell(chat, line)).startswith(tuple(SMALL_TALK)), line
