"""Small talk, and a learner's own studies."""

from bot.course.lessons.course import Course
from bot.course.store import classes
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


STUDIES = {
    "who are you?": "I am a bot",
    "how am i doing?": "!score: ",
    "when is class?": "!schedule: No class",
    "which lessons are there": "!lesson list: ",
    "i feel stupid": "This is hard for nearly everyone",
    "teach me gradient descent": "send me !lesson start descent in private",
    "i know k-means and overfitting, what next?": "is the last lesson",
    "done with linear regression, now what": "comes “Gradient descent”",
    "am i ready for overfitting?": "If !quiz neuron goes well",
    "which lesson has recall in it": "“Judging a model”",
    "i finally get gradient descent": "Well done!",
    "can i talk to a person?": "the mentors are people",
    "gradient descent is so hard": "This is hard for nearly everyone",
    "quiz me on transformers": "I have no questions on that",
    "quiz me": "[Quiz 1/",
}


async def test_studies(chat):
    for line, reply in STUDIES.items():
        assert reply in await tell(chat, line), line


async def test_a_quiz_is_on_the_subject_that_was_named(chat):
    await tell(chat, "can you test me on logistic regression?")
    (quiz,) = classes.unfinished(chat.env.db)
    questions = Course(chat.env.home).questions()
    assert {questions[each].lesson for each in quiz.questions} == {"logistic"}


async def test_progress_goes_to_the_speaker_alone(chat):
    for line in ("what should i study next?", "what am i weak at?"):
        await tell(chat, line)
        assert chat.sent[-1].private, line


async def test_what_comes_next_follows_the_lessons_taken(chat):
    assert "!lesson start intro" in await tell(chat, "where do i start?", private=True)
    await tell(chat, "teach me the basics", private=True)
    for part in range(2, 6):
        await chat.say(f"!lesson goto {part}", private=True)
        await chat.say("!here", private=True)
    await chat.say("!lesson stop", private=True)
    assert "1 of 8 lessons. Next is “Linear regression”" in await tell(chat, "what next?")
