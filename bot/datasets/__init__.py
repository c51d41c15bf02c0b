"""From what people type and save to numbers that a model can take."""

from bot.datasets.dataset import Column, Dataset, Origin, Task
