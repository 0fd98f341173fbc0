import numpy as np

from icc_report import Model, Parameter, hookimpl


def curve(theta, a, b):
    return 0.25 + 0.75 / (1 + np.exp(-a * (theta - b)))


@hookimpl
def icc_models():
    return [Model("four-options", [Parameter("a", slope=True), Parameter("b", location=True)], curve)]
