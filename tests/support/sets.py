"""The built-in data sets, as a command would read them."""

from bot.data import Task, sets
from bot.data.columns import Choice


def builtin(name, task=Task.CLASSIFY):
    return sets.load(sets.SETS[name], Choice(task))
