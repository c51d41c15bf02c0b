import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.conversation import english, situations
from tests.conversation.talk import tell

# Neighbours differ in direction, and so in their answer.
CASES = {
    "my train accuracy is 98% but test is 71%, what should i do?": "overfitting",
    "my train accuracy is 71% but test is 98%": "test better",
    "train acc 98 test acc 70, wats wrong": "overfitting",
    "train acc 91 test acc 90": "close",
    "55% on training and 54% on test": "both poor",
    "training error 0.02, validation error 0.4": "overfitting",
    "training error 0.4, validation error 0.02": "test better",
    "why is my training score much higher than my test score?": "overfitting",
    "why is my training loss much higher than my test loss?": "test better",
    "my error is lower on train than on test": "overfitting",
    "my model does great on training data but badly on new data": "overfitting",
    "train and test accuracy are both low": "both poor",
    "train and test error are both low": "close",
    "my train and test error are both high": "both poor",
    "accuracy is 0.99 but on the test set only 0.6": "overfitting",
    "train vs test: 0.95 vs 0.7": "overfitting",
    "train 0.1 test 0.9": "scores or errors",
    "my train and test scores are very different": "which is better",
    "training loss keeps falling while validation loss rises": "test turns worse",
    "training loss and validation loss both go down": "both improve",
    "train accuracy goes up but val accuracy goes down": "test turns worse",
    "my cost is going down, is that good?": "cost falls",
    "my cost is going up, is that good?": "cost rises",
    "my cost is not going down": "cost flat",
    "my loss should go down but it goes up": "cost rises",
    "cost went from 0.69 to 0.31": "cost falls",
    "cost went from 0.69 to 31": "cost rises",
    "my loss: 0.7, 0.4, 0.9, 0.3, 1.1": "zigzag",
    "the loss goes up and down": "zigzag",
    "my loss jumps around with sgd": "noise of small batches",
    "cost is decreasing very slowly after 10000 steps": "cost falls slowly",
    "my loss dropped and then levelled off": "cost levels off",
    "loss is nan after 3 epochs": "NaN",
    "my loss is stuck at 0.693": "stuck at 0.693",
    "my cost curve looks weird": "what the cost does",
    "precision 0.95 recall 0.3": "precision above recall",
    "precision 0.3 recall 0.95": "recall above precision",
    "high recall low precision, what does it mean": "recall above precision",
    "my recall is much lower than my precision": "precision above recall",
    "99% accuracy but recall is 10%": "accuracy hides misses",
    "i get 97% accuracy but my data is imbalanced": "accuracy with imbalance",
    "i raised the learning rate and the cost exploded": "rate raised too far",
    "i lowered the learning rate and the cost still explodes": "rate lowered, still unstable",
    "changed lr from 0.1 to 0.001 and now the loss barely moves": "rate lowered, slow",
    "i increased lambda and test accuracy improved": "simpler, test better",
    "i increased lambda and test accuracy dropped": "simpler, worse",
    "i increased lambda and training error went up": "simpler, training worse",
    "i lowered lambda and test error went up": "freer, test worse",
    "higher degree made my test error worse": "freer, test worse",
    "i raised the threshold and recall fell": "threshold raised",
    "i lowered the threshold and precision fell": "threshold lowered",
    "when i increase k the inertia goes down": "k raised",
    "my r2 is -0.4 on the test set": "negative R²",
    "auc is 0.51": "AUC at chance",
    "auc is 0.2": "AUC below chance",
    "my weights are huge": "huge weights",
    "my model predicts 0 for everything": "one class",
    "kmeans gives me different clusters every time": "k-means varies",
    "i got 0.77 on kaggle titanic, how do i improve it?": "Titanic",
    "i got 0.6 on titanic": "Titanic",
    "my model gets 60 percent on both train and test": "both poor",
    "with lambda = 1000 both train and test accuracy are bad": "penalty too strong",
    "my test error is not much higher than my training error": "close",
    "precision isn't the problem, my recall is only 0.3": "low recall",
    "accuracy is 95% but 95% of my data is class 0": "accuracy with imbalance",
    "my loss is negative and keeps going down": "negative cost",
    "my loss is 0.3 with seed 2": None,
    "my loss is 0.3 and i added more layers": None,
    "the cost of the course is going up": None,
    "train error is high and so is the test error": "both poor",
    "i decreased lambda and now train accuracy is 100% but test is 70%": "overfitting",
    "i split 80% train 20% test, is that ok": None,
    "my test set has 30 rows and my training set has 70": None,
    "i have a test tomorrow and my training is bad": None,
    "my cost is going up instead of down": "cost rises",
    "the cost barely goes down": "cost falls slowly",
    "the cost flattened out above zero": "cost levels off",
    "my cost is below zero": "negative cost",
    "my log loss is inf": "log of zero",
    "why do we square the errors instead of adding them up?": None,
    "my loss is bigger with lambda on": None,
    "my r2 is 0.8": "R² in range",
    "my r2 is not negative": None,
    "my loss is not nan": None,
    "train loss 0.2 and test accuracy 0.9": None,
    "it blocks genuine customers, should the threshold go up or down?": "raise the threshold",
    "lots of fraud slips through, should the threshold go up or down?": "lower the threshold",
    "a miss is worse than a false alarm, which metric?": "favour recall",
    "a false alarm is worse than a miss, which metric?": "favour precision",
    "i'd rather miss some than get false alarms. precision or recall": "favour precision",
    "false positives are fine but i must catch every case, precision or recall": "favour recall",
    "from degree 1 to degree 2 and test accuracy improved": "freer, better",
    "i removed two features and test accuracy improved": "simpler, test better",
    "i added more data and the test score didn't change": "more data does not help",
    "my accuracy is 70% and the baseline is 72%": "no better than the baseline",
    "my accuracy is 90% and the baseline is 55%": "above the baseline",
    "accuracy 0.95 but f1 0.2": "accuracy above F1",
    "train accuracy is higher than test by 1%": "a small gap",
    "loss fell fast at first and now barely changes": "cost levels off",
    "rate 3 explodes and 0.001 is too slow": "rate between two",
    "auc is 0.9": "AUC above chance",
    "my residuals look like a parabola": "a missed curve",
    "the residual plot is u shaped": "a missed curve",
    "my residuals have no pattern": "residuals without a pattern",
    "y is there a 1/2m in front of the cost": None,
    "precision is undefined, it says division by zero": None,
    "great on the data it was trained on, useless on new ones": "overfitting",
    "train accuracy 85% and validation 84%, but i need 95": "close",
    "the cost hasn't moved": "cost flat",
    "recall went up and precision went down": "one traded for the other",
    "accuracy 99% on a dataset with 1% positives": "accuracy with imbalance",
    "age is 0-100 and salary 20000-200000, descent doesnt converge": "features on different scales",
    "more data made the test accuracy go up": "more data helps",
    "i raised lambda and the gap got smaller": "simpler, gap closes",
    "what if the learning rate is too large?": None,
    "how do i make my loss go down": None,
    "what is the difference between train and test": None,
    "should i care more about precision or recall": None,
}


@pytest.mark.parametrize(("sentence", "expected"), CASES.items())
def test_diagnoses(sentence, expected):
    result = situations.diagnose(english.core(sentence))
    assert (result and result.values["situation"]) == expected


async def test_the_reply_has_their_numbers_and_an_unclear_direction_is_asked(chat):
    said = await tell(chat, "my train accuracy is 98% but test is 71%")
    assert "training data (98%) is much higher than on the test data (71%)" in said
    assert "Which is better" in await tell(chat, "my train and test scores are very different")
    assert "not overfitting" in await tell(chat, "the second")
    assert "ln 2" in await tell(chat, "loss stuck at 0.693")
    assert "That is overfitting" in await tell(chat, "train: 99%, val: 70%")
    assert "scores" in await tell(chat, "train 0.1 test 0.9")
    assert "That is overfitting" in await tell(chat, "error")


async def test_every_note_exists_and_every_option_is_answered(chat):
    questions = {note.question for note in chat.env.note_search.notes()}
    for sentence, name in CASES.items():
        if name:
            values = situations.diagnose(english.core(sentence)).values
            assert "unclear" in values or values["note"] in questions
    for row in situations.TABLE["situation"]:
        assert "{" in row.get("note", "{") or row["note"] in questions
        for option in row.get("options", ()):
            assert "note" in situations.diagnose(english.core(option)).values


@given(st.lists(st.sampled_from([*" ".join(CASES).split(), "1e999", "0"]), max_size=12))
def test_any_words_get_a_whole_reply_or_none(words):
    result = situations.diagnose(" ".join(words))
    assert result is None or "{" not in result.text
