"""The built-in data sets, as a command would read them."""

from bot.datasets import Task, sets
from bot.datasets.columns import Choice


def builtin(name, task=Task.CLASSIFY):
    return sets.load(sets.SETS[name], Choice(task))
