"""A decision tree, for classes or for numbers."""

from dataclasses import dataclass, replace
from typing import Annotated, Any

import numpy as np

from bot.core.messages import Attachment, Result
from bot.core.options import Option, whole
from bot.datasets import Dataset, Task
from bot.ml.functions import Array
from bot.models import training
from bot.models.estimator import EstimatorFamily, FittedEstimator
from bot.models.family import Cost, Explanation, Values
from bot.models.model import Model
from bot.models.options import SEED
from bot.models.predicting import digits_for
from bot.text import code, count, listing, number

DEPTH = Option("The most questions that `model=tree` asks about a point", whole(1, 100))
_RULES_IN_REPLY, _RULES_IN_FILE = 4, 200


@dataclass(frozen=True)
class TreeOptions:
    depth: Annotated[int | None, DEPTH] = None
    seed: Annotated[int, SEED] = 0


class FittedTree(FittedEstimator):
    def build(self) -> Any:
        from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

        Estimator = DecisionTreeClassifier if self.data.classes else DecisionTreeRegressor
        return Estimator(max_depth=self.options.depth, random_state=self.options.seed)

    def values(self, model: Model) -> Values:
        tree, importances = self.estimator.tree_, self.estimator.feature_importances_.tolist()
        return {
            "depth": int(tree.max_depth),
            "leaves": int(tree.n_leaves),
            "importances": importances,
        }

    def written(self, model: Model) -> list[str]:
        return self._rules(_RULES_IN_REPLY)

    def features_used(self) -> set[int]:
        tree = self.estimator.tree_
        return set(tree.feature[tree.children_left >= 0].tolist())

    def describe(self, model: Model) -> Result:
        tree, rules = self.estimator.tree_, self._rules(_RULES_IN_FILE)
        learned = f"This tree of depth {tree.max_depth} has {count(tree.n_leaves, 'rule')}"
        if tree.n_leaves <= _RULES_IN_REPLY:
            learned += ": " + "; ".join(map(code, rules))
        else:
            learned += f". It first asks whether {code(self._condition(0, tree.children_right[0]))}"
        advice = (
            f"With no {code('depth=')}, a tree can simply memorise its points. "
            f"{code('!eval test=0.3')} tests it on points that it has not seen."
        ) * (self.options.depth is None)
        result = training.describe(model, advice, learned=learned)
        if len(rules) <= _RULES_IN_REPLY:
            return result
        return replace(result, file=Attachment("rules.txt", "\n".join([*rules, ""]).encode()))

    def explain(self, model: Model, point: Array) -> Explanation:
        tree, data = self.estimator.tree_, self.data
        *questions, leaf = self.estimator.decision_path(point[None, :]).indices.tolist()
        answers = [
            code(self._condition(node, child, point))
            for node, child in zip(questions, [*questions, leaf][1:], strict=True)
        ]
        size = int(tree.n_node_samples[leaf])
        if data.classes:
            sizes = np.round(tree.value[leaf, 0] * size).astype(int).tolist()
            names = (data.classes[which] for which in self.estimator.classes_)
            there = ", ".join(f"{it}: {n:,}" for it, n in zip(names, sizes, strict=True) if n)
        else:
            there = f"on average, {self._answer(leaf)}"
        path = listing(answers, most=12) or "the tree asks no question"
        others = count(size, "training point")
        working = f"{path}, so it follows the same rule as {others} ({there})"
        return Explanation(working, values={"questions": len(questions), "leaf_points": size})

    def _rules(self, most: int) -> list[str]:
        """The conditions and the answer of each leaf, or nothing if there are too many."""
        tree = self.estimator.tree_

        def below(node: int, conditions: dict[tuple[int, int], str]) -> list[str]:
            children = tree.children_left[node], tree.children_right[node]
            if children[0] < 0:
                start = f"if {' and '.join(conditions.values())} then" if conditions else "always"
                return [f"{start} {self._answer(node)}"]
            rules = []
            for side, child in enumerate(children):
                # A later bound on the same side of a feature is tighter, and takes over.
                bound = {(tree.feature[node], side): self._condition(node, child)}
                rules += below(child, conditions | bound)
            return rules

        return below(0, {}) if tree.n_leaves <= most else []

    def _answer(self, leaf: int) -> str:
        value = self.estimator.tree_.value[leaf, 0]
        if self.data.classes:
            name = str(self.data.classes[self.estimator.classes_[value.argmax()]])
            # By itself, a class such as 1 would read as part of the last condition.
            return name if name[0].isalpha() else f"{self.data.label or 'class'} = {name}"
        return f"{self.data.label or 'y'} = {number(value[0], digits_for(self.data.y))}"

    def _condition(self, node: int, child: int, *points: Array) -> str:
        """With each point's own value, and four digits or as many as it takes to be true."""
        tree = self.estimator.tree_
        feature, cut, is_left = (
            tree.feature[node],
            tree.threshold[node],
            child == tree.children_left[node],
        )
        name: str = self.data.names[feature]
        if all(name != column.name for column in self.data.columns):  # one word of a text column
            return name.replace("=", " ≠ " if is_left else " = ", 1)
        x = self.data.x[:, feature]
        # The written cut must hold for new points too, so two that lie close by are tried as well.
        near = np.abs(x - cut).min() / 50
        x = np.append(x, [cut - near, cut + near, *(point[feature] for point in points)])
        left = x.astype(np.float32).astype(float) <= cut  # scikit-learn rounds its inputs so
        texts = [number(cut, digits) for digits in range(4, 18)]
        text = min(texts, key=lambda it: ((x <= float(it)) != left).sum())
        own = "".join(f" ({number(point[feature], 15)})" for point in points)
        return f"{name}{own} {'≤' if is_left else '>'} {text}"


class Tree(EstimatorFamily):
    name = "tree"
    called = "a decision tree"
    tasks = frozenset({Task.CLASSIFY, Task.REGRESS})
    Options = TreeOptions
    Fit = FittedTree

    def cost(self, data: Dataset, options: TreeOptions) -> Cost:
        levels = min(options.depth or 40, 40)  # on noise, a tree's average leaf lies about so deep
        what = f"A tree on {count(len(data), 'point')} with {count(len(data.names), 'feature')}"
        return Cost(1.5e-7 * data.x.size * levels, what, f"Try {code('depth=5')} or less data.")
