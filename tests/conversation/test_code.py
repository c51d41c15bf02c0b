"""A learner's code: errors, slips and wrong numbers."""

import time
import traceback
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import cluster, linear_model, metrics, model_selection

import bot.ml
from bot.conversation.code import formulas, slips, snippet, tracebacks
from bot.conversation.code.patterns import table
from bot.text import plain
from tests.conversation.talk import tell


def cases(name):
    return (Path(__file__).with_name("code_cases") / name).read_text("utf-8").split("\n---\n")


def found(message):
    seen = slips.find(formulas.steps(snippet.statements(message)), message)
    return [slip.name for slip in seen if slip.fix]


SLIPS = [case.split("\n", 1) for case in cases("slips.txt")]


@pytest.mark.parametrize(("name", "message"), SLIPS)
def test_a_slip_is_found_and_no_other(name, message):
    assert found(message) == [name]


def test_every_slip_has_a_case():
    assert {name for name, _ in SLIPS} == {n for n, slip in table("slips").items() if "fix" in slip}


@pytest.mark.parametrize("message", cases("right.txt"))
def test_nothing_is_said_against_right_code(message):
    assert found(message) == []


def test_nothing_is_said_against_the_bots_own_mathematics():
    files = list(Path(bot.ml.__file__).parent.rglob("*.py"))
    assert files
    assert [(file.name, slip) for file in files for slip in found(file.read_text("utf-8"))] == []


# A real mistake, the entry that explains it, and what the hint takes from the message.
MISTAKES = [
    ("np.dot(X, y)", "transpose needed", "(10,3) times (10,)"),
    ("np.dot(X, np.ones(4))", "shapes not aligned", "(4,)"),
    ("X @ y", "matmul mismatch", "3 columns, but the right side has 10 rows"),
    ("X @ 2", "matmul of a number", ""),
    ("w = np.ones((3, 1)); w -= np.ones(3)", "broadcast in place", "(3,3)"),
    ("X * y", "broadcasting", "(10,3) and (10,)"),
    ("X[0] = y", "does not fit its place", "(10,)"),
    ("new.fit(y, y)", "expected 2D", ""),
    ("new.fit(df['a'], y)", "expected 2D", ""),
    ("new.fit(X[:, :, None], y)", "too many dimensions", "3"),
    ("new.fit(X, y[:8])", "numbers of samples", "10 rows and the other has 8"),
    ("new.fit(X * np.nan, y)", "NaN in input", ""),
    ("new.fit(X + np.inf, y)", "infinity in input", ""),
    ("new.fit(df.assign(a='male'), y)", "string to float", "'male'"),
    ("df[['a', 'Age']]", "columns not found", "['Age']"),
    ("df.drop('a')", "not found in axis", "['a']"),
    ("df['a', 'b']", "two keys", "'a', 'b'"),
    ("df[:, 0]", "table indexed as an array", ""),
    ("df[0]", "numbered key", "0"),
    ("df['Age']", "key", "'Age'"),
    ("new.predict(X)", "not fitted", "LogisticRegression"),
    ("new.coef_", "not fitted attribute", "coef_"),
    ("cluster.KMeans(3).fit(X * 0)", "fewer clusters", "3 clusters"),
    ("new.set_params(max_iter=1).fit(X, y)", "no convergence", ""),
    ("new.fit(X, y + 0.5)", "continuous labels", ""),
    ("new.fit(X, y.astype(object))", "unknown labels", ""),
    ("metrics.accuracy_score(y, y + 0.5)", "metric of probabilities", ""),
    ("new.fit(X, y).predict(X[:, :2])", "feature count", "3 columns, and now it gets 2"),
    ("new.fit(df, y).predict(df[['c', 'b', 'a']])", "feature names", ""),
    ("new.fit(df, y).predict(X)", "no feature names", ""),
    ("new.fit(X, y * 0)", "one class", ""),
    ("model_selection.train_test_split(X, stratify=X[:, 0])", "class too small", ""),
    ("new.fit(X, y[:, None])", "column of labels", ""),
    ("new.fit(X, X)", "labels not flat", "(10, 3)"),
    ("metrics.f1_score([0, 1, 2], [0, 1, 2])", "average needed", ""),
    ("metrics.f1_score(['a', 'b'], ['a', 'b'])", "positive label", ""),
    ("metrics.precision_score(y, y * 0)", "undefined precision", ""),
    ("new.fit(X[:0], y[:0])", "no rows", ""),
    ("cluster.KMeans(11).fit(X)", "too many clusters", "11 clusters from 10"),
    ("np.exp(X * 1000)", "overflow in exp", ""),
    ("np.square(X * 1e200)", "overflow", ""),
    ("np.log(y)", "log of zero", ""),
    ("np.log(y - 2)", "log of a negative", ""),
    ("y / 0", "division by zero", ""),
    ("X[:0].mean()", "empty mean", ""),
    ("np.linalg.inv(np.ones((2, 2)))", "singular matrix", ""),
    ("X[0, 3]", "out of bounds", "no index 3"),
    ("range(4 / 2)", "float as a count", ""),
    ("[1][1]", "list index", ""),
    ("y[:, 0]", "too many indices", ""),
    ("y.argmax(axis=1)", "no such axis", "no axis 1"),
    ("X['a']", "kind of index", ""),
    ("X.tolist()[:, 0]", "list indexed as an array", "tuple"),
    ("1 if y > 0.5 else 0", "ambiguous truth", ""),
    ("df.a > 1 and df.b > 1", "ambiguous truth", ""),
    ("0.1 * [1, 2]", "list times float", ""),
    ("X ^ 2", "^ on floats", ""),
    ("y.sort() - 1", "None as a value", ""),
    ("[1] - [2]", "operand types", "list"),
    ("y -= 0.5", "casting in place", "int"),
    ("float(y)", "array as one number", ""),
    ("np.array([[1], [1, 2]])", "uneven rows", ""),
    ("y.reshape(3, 3)", "reshape", "10 values"),
    ("np.hstack([y, X])", "joining arrays", ""),
    ("np.zeros(3, 1)", "shape without brackets", ""),
    ("df['a'][0] = 1", "setting on a copy", ""),
    ("df['p'] = y[:4]", "length of a column", "4 values into a table of 10"),
    ("plt.plot(y)", "missing import", "plt"),
    ("x_train", "name", "x_train"),
    ("def f(): w = w + 1\nf()", "local variable", "w"),
    ("from numpy import Zeros", "import of a name", "Zeros"),
    ("import numpyy", "no module", "numpyy"),
    ("pd.read_csv('absent.csv')", "no file", "absent.csv"),
    ("np.clip()", "missing argument", "clip"),
    ("new.fit(X)", "class without brackets", "y"),
    ("X.shape(0)", "shape is called", "tuple"),
    ("X(0)", "not callable", "ndarray"),
    ("np.array[1]", "function indexed", ""),
    ("y[0][0]", "number indexed", ""),
    ("for i in len(y): pass", "number looped over", ""),
    ("cluster.KMeans(k=3)", "unknown option", "k"),
    ("(lambda a: a)(1, 2)", "too many arguments", "takes 1"),
    ("np.sigmoid(y)", "not in the module", "sigmoid"),
    ("int('3.5')", "text to int", "3.5"),
    ("bytes([233]).decode()", "encoding", ""),
    ("[1].shape", "attribute", "list"),
    ("m, n = y.shape", "unpacking", "2 names"),
    ("if y:\npass", "indentation", ""),
    ("for i in y", "syntax", ""),
]


@pytest.mark.parametrize(("mistake", "name", "shown"), MISTAKES)
def test_a_real_error_is_explained_at_their_line(mistake, name, shown, tmp_path):
    X = np.arange(30.0).reshape(10, 3)
    names = {"np": np, "pd": pd, "X": X, "y": np.arange(10) % 2, "metrics": metrics}
    names |= {"df": pd.DataFrame(X, columns=list("abc")), "cluster": cluster}
    names |= {"new": linear_model.LogisticRegression(), "model_selection": model_selection}
    (script := tmp_path / "mine.py").write_text(mistake + "\n")
    with pytest.raises(Exception) as raised, warnings.catch_warnings(action="error"):
        exec(compile(mistake, script, "exec"), names)
    message = "".join(traceback.format_exception(raised.value))
    finding = tracebacks.explain(message, [], [])
    assert finding.name == name
    assert shown in plain(finding.hint)
    assert finding.line in mistake
    assert finding.number


def test_a_notebooks_traceback_points_at_their_cell():
    message = (
        "Cell In[7], line 2\n      1 model = LogisticRegression()\n----> 2 model.fit(x, y)\n\n"
        "File ~/lib/site-packages/sklearn/base.py:13, in fit\n---> 13 return check(X)\n\n"
        "ValueError: Expected 2D array, got 1D array instead"
    )
    finding = tracebacks.explain(message, [], [])
    assert (finding.number, finding.line) == ("2", "model.fit(x, y)")


@pytest.mark.parametrize("asks", ["show me the fix", "just tell me", "I still don't see it", "yes"])
async def test_the_hint_comes_first_and_the_fix_when_asked(chat, asks):
    error = "ValueError: shapes (100,3) and (100,) not aligned: 3 (dim 1) != 100 (dim 0)"
    hint = await tell(chat, f"grad = X @ (h - y)\n{error}")
    assert "Look at grad = X @ (h - y)" in hint
    assert "(100,3)" in hint
    assert ".T" not in hint
    assert "X.T @ (h - y)" not in await tell(chat, asks, "ben")
    assert "X.T @ (h - y)" in await tell(chat, asks)


@pytest.mark.parametrize("sentence", ["tell me a joke", "how do I fix overfitting", "ok thanks"])
async def test_the_fix_is_not_given_unasked(chat, sentence):
    await tell(chat, "h = 1/(1+np.exp(z))")
    assert "np.exp(-z)" not in await tell(chat, sentence)


async def test_the_fix_is_as_private_as_the_code(chat):
    await tell(chat, "[off] h = 1/(1+np.exp(secret))")
    assert "np.exp(-secret)" in await tell(chat, "show me the fix")
    assert "secret" not in chat.log()


# On these points the gradient at zero is Xᵀ(0.5 - y)/3 = (0.5, -1.5, -0.5)/3. At weights (0, 1, -1)
# the scores are (0, 0, 2), so the cost is (2 ln 2 + ln(1 + e^-2))/3 = 0.5044, or 1.171 with -z.
POINTS = "!train 1 1 blue; 2 2 blue; 6 4 red"
LINE = "!regress 1 2; 2 4; 3 6"  # at zero, the MSE is 56/3 and its gradient is (-8, -56/3)


@pytest.mark.parametrize(
    ("before", "sentence", "expected"),
    [
        (POINTS, "at zero weights my gradient is [0.5, -1.5, -0.5]", "is 3 times [0.1667, -0.5,"),
        (POINTS, "my gradient at w=0 is [0.167, -0.5, -0.167]", "That is right"),
        (POINTS, "with all zeros i get gradient [-0.5 -0.1667 0.1667]", "That is right"),
        (POINTS, "my gradient with zero weights is (-0.167, 0.5, 0.167)", "opposite sign"),
        (POINTS, "my gradient at zero weights is [-0.333, -2, -1.333]", "score z"),
        (POINTS, "my gradient at zero weights is [7, 8, 9]", "none of the slips"),
        (POINTS, "my cost at zero weights is 2.079", "3 times 0.6931"),
        (POINTS, "my cost at zero weights is 0.231", "divided by 3"),
        (POINTS, "with weights [0, 1, -1] my cost is 0.5044", "That is right"),
        (POINTS, "with w = [1, -1] and b = 0 my cost is 1.171", "sigmoid falls"),
        (LINE, "my cost at zero weights is 18.67", "That is right"),
        (LINE, "my cost at zero weights is 9.333", "½"),
        (LINE, "my gradient at zero weights is [-24, -56]", "3 times"),
        ("", "the cost should be 0.693 but I get 69.3", "100 times"),
        ("", "should be 0.693 but I get -0.693", "wrong sign"),
        ("", "my loss is 0.301 instead of 0.693", "base"),
        ("", "my cost at zero weights is 0.301", "base"),
        ("", "expected mse 4.5, i got 9", "twice"),
        ("", "my gradient is [1, -2] but the answer is [-1, 2]", "opposite sign"),
        ("", "is this right? w -= lr * X.T @ (h - y) / m", "none of the slips"),
        ("", "my code says RecursionError: maximum depth", "don't know that error"),
        ("", "w += lr * X.T @ (y - h), shouldn't it be minus? is it wrong", "the right sign"),
        ("", "my sigmoid(2) gives 0.119", "sigmoid falls"),
        ("", "my log loss at the start is -0.693", "wrong sign"),
        ("", "the loss should be about 0.69, mine is 138.6", "200 times"),
        (POINTS, "my first gradient is -0.167, 0.5, 0.167", "opposite sign"),
        ("", "h is (9,1) and y is (9,) and h - y comes out (9,9)", "broadcasts"),
        ("", "my gradient has the opposite sign from yours", "y - h"),
        ("", "my gradient is exactly 2x the one in the notes", "½"),
        ("", "cost at iteration 0 is 0.30103 for me, not 0.693", "base"),
        ("h = 1/(1+np.exp(z))", "h = 1/(1+np.exp(-z)) like this?", "has the right form"),
        ("", "sigmoid(z) = 1/(1+np.exp(z)) gives 0.0067 for z=5", "should be near 1"),
        ("", "your gradient is -0.5 and mine is 0.5", "opposite sign"),
        ("", "ok? ```recall = tp / (tp + fn)```", "Your recall is right"),
        ("", "```\nrate = hits / total\n```", "none of the slips"),
        ("", "```\ndef f(x)\n    return x\n```", "opens a block"),
        ("", "```\nif y = 1:\n    n += 1\n```", "Which operator compares"),
        ("", "can you check my code", "Paste the code"),
    ],
)
async def test_replies(chat, before, sentence, expected):
    if before:
        await tell(chat, before)
    assert expected in await tell(chat, sentence)


@pytest.mark.parametrize(
    "sentence",
    [
        "what is 3^2",
        "what is 1/(1+exp(2))",
        "why is the update w = w - lr * gradient?",
        "w = 2, b = 1, x = 3, what is z?",
        "my cost went from 0.69 to 0.3",
        "why is my cost 0.693 at zero weights",
        "what does np.dot do?",
        "what is the right way to use model.predict_proba(X)?",
        "my initial cost is 0.69 and then it goes up",
        "show me the fix",
    ],
)
async def test_other_talk_is_left_alone(chat, sentence):
    assert (await chat.reply(f"!ask {sentence}")).values.get("read_as") != "code"


@pytest.mark.parametrize(
    "message",
    [
        "(" * 7900,
        "x = " + "-" * 7000 + "1",
        "x = " + "1+" * 240 + "1",
        "a = a * a\n" * 790,
        "a = -a\n" * 1100,
        "w = w + 0.1 * (w - y)\n" * 350,
        "j = y*np.log(h) + (1-y)*np.log(1-h)\n" * 210,
        "h = sigmoid(X @ h + h)\nh - y\n" * 260,
        "a " * 3900,
        "my cost is [" + "1" * 7000,
        "my cost should be 1e-999 but i get 1e999",
        "x = np.dot(); y = np.subtract(1); w = w + np.multiply(); np.log()",
        "x = " + "9" * 400 + " ** " + "9" * 50,
    ],
    ids=lambda message: message[:20],
)
async def test_any_input_is_read_quickly(chat, message):
    await tell(chat, "sigmoid 0")
    start = time.process_time()
    reply = await tell(chat, message)
    assert time.process_time() - start < 1.5
    assert "went wrong" not in reply


@settings(max_examples=200, deadline=None)
@given(st.lists(st.sampled_from(" ".join(m for _, m in SLIPS).split(" ") + ["\n"] * 50)))
def test_scraps_of_code_never_break_the_reader(words):
    assert set(found(" ".join(words))) <= set(table("slips"))
