"""Every shipped word question, answered as people do."""

from functools import cache

import pytest

from bot.config import SHIPPED_LESSONS
from bot.course.engine import marking
from bot.course.engine.cards import AnswerOption, Card, make_card
from bot.course.engine.lesson import StepKind
from bot.course.lessons.parser import parse

# For each question: answers that are right, and answers that must never be.
ANSWERS = {
    "descent/name-of-slopes": (
        "the gradient|gradients|grad|gradient of the cost function|vector of partial derivatives"
        "|the gradient vector|Jacobian",
        "gradient descent|learning rate|negative gradient|Hessian|slopes|step size",
    ),
    "evaluation/which-score": (
        "true positive rate|True-Positive Rate|TPR|recall (sensitivity)|recall/sensitivity"
        "|high recall|the recall score|hit rate|recall or sensitivity|sensitivty",
        "false positive rate|true negative rate|false negative rate|FPR|TNR|specificity|low recall"
        "|precision and recall|positive rate|not recall|F1|miss rate",
    ),
    "evaluation/choosing-set": (
        "the validation set|val set|dev set|development data|cross validation|validation split",
        "test set|testing|training set|validation and test|not validation",
    ),
    "intro/name-the-label": ("the rent|the flat's rent|rent price|monthly rent", "size|rent size"),
    "intro/news-groups": (
        "unsupervised machine learning|clustering|unsupervised (clustering)|un-supervised",
        "supervised|semi-supervised|supervised clustering|classification",
    ),
    "intro/class-or-amount": (
        "multi-class classification|multiclass|a classifier|digit classification",
        "regression|linear regression|clustering",
    ),
    "intro/rewards": (
        "reinforcement learning (RL)|deep RL|reinforced learning",
        "supervised|self-supervised",
    ),
    "kmeans/kind-of-learning": ("unsupervised ML|unsupervised, clustering", "supervised ML"),
    "linear/residual": (
        "residuals|the error term|residual (error)|prediction error|residue",
        "squared error|mean squared error|bias|variance|standard deviation|standard error",
    ),
    "logistic/kind-of-learning": (
        "supervised machine learning|supervised classification",
        "unsupervised|non-supervised|semi-supervised|self-supervised",
    ),
    "logistic/convex": (
        "a convex function|strictly convex|convexity|convex cost|concave up",
        "concave|non-convex|nonconvex|not convex|concave down|linear convex",
    ),
    "neuron/backpropagation": (
        "the chain rule|back-propagation|chain rule (backprop)|backward pass",
        "product rule|forward propagation|forward pass|gradient descent",
    ),
    "overfitting/diagnose": (
        "high variance|over-fitting|overfitting (high variance)|it overfits|badly overfitted"
        "|low bias and high variance|overfit, high variance|too much variance"
        "|it has high variance|the model has high variance",
        "low variance|high bias|under-fitting|not overfitting|overfitting, high bias|no variance"
        "|it has high bias|it has no variance",
    ),
    "overfitting/name-the-penalty": (
        "L1|l2|L1 regularization|lasso|ridge regression|L1 or L2|L2 penalty|elastic net"
        "|regularizer|shrinkage|weight decay (L2)|weight regularisation",
        "regression|linear regression|normalization|L3|dropout|no regularisation",
    ),
}


@cache
def cards():
    lessons = [parse(p.stem, p.read_text("utf-8")) for p in SHIPPED_LESSONS.glob("*.md")]
    steps = (s for each in lessons for s in (*each.steps, *each.extras) if s.kind is StepKind.WORD)
    return {step.id: make_card(step, {"seen": 0.01, "unseen": 3}) for step in steps}


def is_right(card, text):
    vote = marking.read(card, text, meant=True)
    return vote is not None and marking.mark(card, vote).right


def test_no_word_question_is_left_out():
    assert cards().keys() == ANSWERS.keys()


@pytest.mark.parametrize("name", ANSWERS)
def test_right_answers_are_accepted_and_their_opposites_never(name):
    card, (right, wrong) = cards()[name], ANSWERS[name]
    assert [text for text in right.split("|") if not is_right(card, text)] == []
    assert [text for text in wrong.split("|") if is_right(card, text)] == []
    assert [each.text for each in card.options if is_right(card, each.text) != each.right] == []


@pytest.mark.parametrize(
    ("asked", "answer", "opposite"),
    [
        ("The training error is low. What is to blame?", "variance", "low variance"),
        ("Which penalty gives zeros?", "L1", "L2"),
        ("Which gives zeros, L1 or L2?", "L1", "L1 or L2"),
        ("Which penalty gives zeros?", "L1 regularisation", "L2 regularisation"),
        ("How is it fitted?", "maximum likelihood", "minimum likelihood"),
        ("Which mean weighs classes alike?", "macro averaging", "micro averaging"),
        ("False alarms aside, what counts?", "positive rate", "false positive rate"),
    ],
)
def test_an_opposite_is_not_accepted_though_the_author_did_not_list_it(asked, answer, opposite):
    card = Card(StepKind.WORD, asked, options=(AnswerOption(answer, right=True),))
    assert is_right(card, answer) and not is_right(card, opposite)
