import math
import re
import statistics

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.conversation import english, sums
from bot.conversation.sums import formulas, spoken
from bot.core.messages import Call
from tests.conversation.talk import tell


def work_out(sentence):
    return sums.work_out(spoken.in_symbols(english.core(sentence)))


def sigmoid(z):
    return 1 / (1 + math.exp(-z))


RESULTS = {
    "what does ln(0.2) come to?": [math.log(0.2)],
    "e to the minus 2": [math.exp(-2)],
    "whats 15% of 240": [36],
    "square root of 50 pls": [50**0.5],
    "how much is 3 times 4 plus two": [14],
    "2 to the power of 10?": [1024],
    "log base 2 of 8": [3],
    "negative log of 0.9": [-math.log(0.9)],
    "what is minus 3 squared": [9],
    "1/(1+e^-2)": [sigmoid(2)],
    "three quarters minus a fifth": [0.55],
    "a third of ninety": [30],
    "1 divided by two thirds": [1.5],
    "twenty five times four": [100],
    "one hundred minus eight": [92],
    "zero point five squared": [0.25],
    "add 3 and 4 then divide by 2": [3.5],
    "take 10, subtract 4, then multiply by 3": [18],
    "ln of 0.2, times -1, divided by 2": [-math.log(0.2) / 2],
    "what percent is 18 of 24": [75],
    "1 - sigmoid(2)": [1 - sigmoid(2)],
    "sigmoid(2)*3": [3 * sigmoid(2)],
    "median of 3, 9, 4, 7": [5.5],
    "C = 4, what is lambda": [0.25],
    "rmse is 3, whats mse": [9],
    "z score is 1.5, mean 50, sd 10, what was the original value": [65],
    "z score of 65 with mean 50 and sd 10": [1.5],
    "odds ratio is 2, what is the coefficient": [math.log(2)],
    "90% accuracy on 200 examples, how many right": [180],
    "baseline accuracy if 950 are negative and 50 positive": [0.95],
    "5-fold cross validation on 200 rows, how many in each fold": [40],
    "point 4, centroids at 1 and 6, which is nearer": [6],
    "is (1,1) nearer to centre (0,3) or to centre (2,2)": [[2, 2]],
    "inertia for points (0,0) and (2,4) with centre (1,2)": [10],
    "gini for 3 red and 1 blue": [0.375],
    "entropy of 0.5 and 0.5": [1],
    "tanh(0.5)": [math.tanh(0.5)],
    "relu of -3": [0],
    "probability is 0.62 and threshold 0.7, which class?": [0],
    "loss went from 0.8 to 0.6, what percent drop is that": [-25],
    "seventeen plus fifteen": [32],
    "1 divided by 1 plus e to the minus 2": [sigmoid(2)],
    "what's 5 percent more than 80": [84],
    "12 mistakes in 150, accuracy?": [0.92],
    "cost for predictions 1, 2 and targets 2, 4": [1.25],
    "new centre for points 2, 4 and 9": [5],
    "one over 8": [0.125],
    "w is 2, the gradient is 5 and the learning rate is 0.1, what is the new w?": [1.5],
    "one gradient descent step: w=[1,2], grad=[0.5,-1], lr=0.1": [[0.95, 2.1]],
    "update b=1 with gradient -2 and alpha 0.5": [2],
    "w = [2, -1], x = [3, 4], b = 0.5, what is z?": [2.5],
    "w1=0.5 w2=-1 b=2 x1=4 x2=3 whats the probability": [sigmoid(1)],
    "weights 1 and 2, inputs 3 and 4, bias -10. output of the neuron?": [sigmoid(1)],
    "y = 2x + 1, what is y when x = 5": [11],
    "slope 3, intercept -2, predict for x=4": [10],
    "predicted 250 but the actual was 300, residual?": [50],
    "mse of predictions 2, 4, 6 and actual 1, 4, 8": [5 / 3],
    "rmse for y=[3,5] and yhat=[2,7]": [2.5**0.5],
    "errors are 1, -2 and 3. mean squared error and MAE?": [14 / 3, 2],
    "r squared for actual 1 2 3 and predicted 1 2 4": [0.5],
    "sample variance of 4, 8, 6": [statistics.variance([4, 8, 6])],
    "whats 1 over 1 plus e to the minus 3": [sigmoid(3)],
    "what do you get if you multiply 0.25 by 8": [2],
    "subtract 3 from 10": [7],
    "how much is 10 to the -3": [0.001],
    "current weight 4, gradient 8, learning rate 0.25": [2],
    "scale 75 to 0-1 if the min is 50 and the max is 100": [0.5],
    "if p = 0.6 then odds = ?": [1.5],
    "mean of 2, 4, 9": [5],
    "mean and standard deviation of 2 4 4 4 5 5 7 9": [5, 2],
    "variance of 1, 2, 3 and 6?": [statistics.pvariance([1, 2, 3, 6])],
    "standardise 70 if mean is 50 and sd is 10": [2],
    "min-max scale 30 when min is 10 and max is 50": [0.5],
    "normalize 5 in the range 0 to 20": [0.25],
    "what are the odds if the probability is 0.8": [4],
    "odds are 3 to 1, what's the probability?": [0.75],
    "my coefficient is -2.64, whats the odds ratio?": [math.exp(-2.64)],
    "i have TP=40 FP=10 FN=20 TN=30, whats my precision and recall?": [0.8, 2 / 3],
    "8 true positives, 2 false positives, 4 false negatives. f1?": [16 / 22],
    "tp 5 fp 5 fn 0 tn 10": [0.5, 1, 2 / 3, 0.75, 2 / 3],
    "got 45 right out of 60, accuracy?": [0.75],
    "softmax of 0, 0": [[0.5, 0.5]],
    "distance between (1,2) and (4,6)": [5],
    "centroid of the three points (1,1), (2,3) and (3,5)": [[2, 3]],
    "is (2,3) closer to (0,0) or (3,3)?": [[3, 3]],
    "centres are (0,0) and (5,5), which cluster does (1,2) go to": [[0, 0]],
    "dot product of [1,2,3] and [4,5,6]": [32],
    "l2 penalty for weights 3 and -4 with lambda 0.1": [2.5],
    "L1 penalty of w=[3,-4], λ=2": [14],
    "derivative of the sigmoid at 0": [0.25],
    "sigmoid output is 0.8, what is its slope": [0.16],
    "With b = -4 and w = 1.25, where is the boundary?": [3.2],
    "1,000 rows with an 80/20 split, how many in test?": [200],
    "how many steps per epoch with 1000 examples and batch size 32": [32],
    "How many features at degree 3 with two inputs?": [10],
    "how many classifiers for 5 classes": [5],
    "how many models does one vs one need for 5 classes": [10],
    "what's the average of 12, 15, 19 and 22": [17],
    "i got 3, 5, 7. what is the mean": [5],
    "I keep messing this up, whats 1 - 0.1*(-4)?": [1.4],
    "w=1.5, b=-3, and she studied 4 hours. chance of passing?": [sigmoid(3)],
    "price = 50 + 0.2*size. what's the price for size 1000?": [250],
    "probability 0.2 in odds?": [0.25],
    "it flagged 50 emails and 40 really were spam. precision?": [0.8],
    "out of 80 sick patients it caught 60, what's the recall": [0.75],
    "cluster has points (2,2), (4,6), (6,1). new centre?": [[4, 3]],
    "ridge penalty with lambda=0.5 and w = 2": [2],
    "gradient for x=2, y=1, prediction 0.7?": [-0.6],
    "confusion matrix is [[50, 10], [5, 35]], whats the accuracy": [0.85],
    "log loss for predictions 0.9, 0.2 and labels 1, 0": [-math.log(0.9 * 0.8) / 2],
}


@pytest.mark.parametrize(("sentence", "expected"), RESULTS.items())
def test_results(sentence, expected):
    values = [value for name, value in work_out(sentence).values.items() if name != "sum"]
    assert values == [pytest.approx(each) for each in expected]


@pytest.mark.parametrize(
    ("sentence", "call"),
    [
        ("sigmoid of minus two", Call("sigmoid", "-2")),
        ("if z = 1.5 what's the probability", Call("sigmoid", "1.5")),
        ("what does the sigmoid give for an input of -4", Call("sigmoid", "-4")),
        ("plug 0.8 into the sigmoid", Call("sigmoid", "0.8")),
        ("z = 0.5*4 - 1, what's the probability", Call("sigmoid", "0.5*4 - 1")),
        ("log odds of 0.8", Call("logit", "0.8")),
        ("model said 0.3 and the true label is 1, what's the loss", Call("loss", "0.3 1")),
    ],
)
def test_a_command_is_used_where_there_is_one(sentence, call):
    assert work_out(sentence) == call


@pytest.mark.parametrize(
    ("sentence", "verdict"),
    [
        ("sigmoid of 1, is it 0.73?", "Yes."),
        ("is sigmoid(1) 0.37?", "No."),
        ("i calculated mse = 2.5 for preds [1,2] and targets [2,4], correct?", "Yes."),
        ("is 0.25 the derivative of sigmoid at 0?", "Yes."),
        ("I think ln(0.5) is -0.69, am I right?", "Yes."),
        ("is 2 + 2 = 5?", "No."),
        ("ln(2) = 0.69, right?", "Yes."),
        ("w=2 gradient=5 lr=0.1, i got 2.5 for the new w", "No."),
        ("tp=2 fp=1, precision is 66%, correct?", "Nearly"),
        ("sd of 1, 2, 3. I get 1", "Yes, by the other"),
    ],
)
def test_a_result_is_checked(sentence, verdict):
    assert work_out(sentence).text.startswith(verdict)


@pytest.mark.parametrize(
    "sentence",
    [
        "my sigmoid gives 0.7, what does that mean",
        "my mse is 2500",
        "my mse went from 5 to 3",
        "my rmse is 20000 on train and 21000 on test",
        "w=2, b=1, what x gives a probability of 0.5",
        "train mse 2 and test mse 9",
        "mse of [1,2,3] and [1,2]",
        "w=2 gradient=5 lr=0.1 momentum=0.9, new w?",
        "what is the probability for 3 and 1",
        "precision is 0.9 and recall is 0.4",
        "why is the sigmoid of 0 equal to 0.5",
        "prove that the derivative of the sigmoid is s(1-s)",
        "is the sigmoid's derivative s(1-s)",
        "50%",
        "2",
    ],
)
def test_what_is_no_sum_is_left_alone(sentence):
    assert work_out(sentence) is None


async def test_it_asks_for_what_is_missing_and_checks_afterwards(chat):
    assert "need the learning rate" in await tell(chat, "w=2 and gradient 5, what's the new w?")
    assert "0.9526" in await tell(chat, "what is the sigmoid of 3")
    assert "need the learning rate" in await tell(chat, "w=2 and gradient 5, what's the new w?")
    assert "= 1.5" in await tell(chat, "0.1")
    assert "No." in await tell(chat, "is it 2.5?")
    await tell(chat, "sigmoid of 1")
    assert "Yes." in await tell(chat, "is it 0.73?")
    assert "-1.386" in await tell(chat, "log odds of 0.2")
    assert "no value" in await tell(chat, "what is ln of 0")


NUMBERS = st.sampled_from(["0", "1", "-1", "0.5", "1e300", "(0,0)", "(1,2) (3,4)", "2, 2, 2"])


@given(st.sampled_from(list(RESULTS)), st.data())
def test_any_numbers_get_an_answer_or_none(sentence, data):
    answer = work_out(re.sub(r"\b[\d.]+", lambda _: data.draw(NUMBERS), sentence))
    assert answer is None or not re.search(r"\bnan\b|[{}]", answer.text)


def test_no_formula_repeats_an_input():
    for formula in formulas.FORMULAS:
        assert len({each.symbol for each in formula.inputs}) == len(formula.inputs)
