"""The graphs of the sigmoid, the logit and log loss."""

import numpy as np

from bot.ml.functions import sigmoid
from bot.plots import Axis, Curve, Guide, Layer, Marks, Panel, Scene


def sigmoid_graph() -> Scene:
    z = np.linspace(-8, 8, 161)
    layers: list[Layer] = [
        Guide("y", 0.5),
        Curve(z, sigmoid(z)),
        Marks([0], [0.5], "dot", "σ(0) = 0.5"),
    ]
    panel = Panel(Axis("z", -8, 8), Axis("σ(z)", -0.05, 1.05), layers)
    alt = "An S-curve: near 0 for z below -4, 0.5 at z = 0, and near 1 for z above 4."
    return Scene("The sigmoid stays between 0 and 1", [panel], alt)


def logit_graph() -> Scene:
    z = np.linspace(-6, 6, 161)
    layers: list[Layer] = [
        Guide("y", 0),
        Curve(sigmoid(z), z),
        Marks([0.5], [0], "dot", "logit(0.5) = 0"),
    ]
    panel = Panel(Axis("probability p", 0, 1), Axis("logit(p)", -6, 6), layers)
    alt = "The sigmoid on its side: far below 0 near p = 0, 0 at p = 0.5, far above 0 near p = 1."
    return Scene("The logit undoes the sigmoid", [panel], alt)


def loss_graphs() -> Scene:
    h = sigmoid(np.linspace(-6, 6, 161))
    x, y = Axis("prediction h", 0, 1), Axis("loss", 0, 5)
    panels = [
        Panel(x, y, [Curve(h, -np.log(h))], "y = 1: -ln(h)"),
        Panel(x, y, [Curve(h, -np.log1p(-h), ink="second")], "y = 0: -ln(1 - h)"),
    ]
    alt = "Two mirrored curves: the loss is 0 where h equals y, and soars as h nears the other end."
    return Scene("Sure and wrong costs the most", panels, alt)
