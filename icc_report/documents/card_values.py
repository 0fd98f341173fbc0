"""The numbers that go with a card's chart: its ticks, the table under it, and the values under the pointer."""

from typing import NamedTuple

import numpy as np

from icc_report.core import printing
from icc_report.core.grid import PER_SD
from icc_report.core.results import ItemAnalysis, ScaleAnalysis
from icc_report.support.language import _

POINTER = slice(None, None, PER_SD // 4)  # the chart's points at which values show under the pointer


class CardValues(NamedTuple):
    ticks: list[str]
    table: list[tuple[str, list[str]]]  # a label and a value at each tick
    information_label: str
    pointer: str


def card_values(result: ItemAnalysis) -> CardValues:
    curves, population = result.curves, result.scale.population
    assert curves.at_ticks is not None
    unit = printing.information_unit(population)
    names = printing.category_names(result.item, curves.maximum)
    labels = ["P"] if curves.maximum == 1 else [f"P({name})" for name in names]
    labels.append(printing.information_label("I", population) if population.magnitude else _("Info"))
    *probabilities, information = curves.at_ticks[-len(labels) :].tolist()
    rows = [list(map(printing.compact, row)) for row in [*probabilities, [value * unit for value in information]]]
    pointed = np.vstack([curves.drawn[:, POINTER], curves.information[POINTER] * unit])
    return CardValues(
        ticks=population.tick_labels,
        table=[("θ", population.tick_labels), *zip(labels, rows, strict=True)],
        information_label=_("Info"),
        pointer=str((pointed * 100).round().astype(int).tolist()).replace(" ", ""),
    )


def pointer_thetas(scale: ScaleAnalysis) -> list[str]:
    return list(map(scale.scale.population.show, scale.theta[POINTER]))
