"""Import flexMIRT's -prm.txt, which has a tab-separated row for each item and group, in slope-intercept form."""

import math
import re
from itertools import pairwise

from icc_report import Imported, Source
from icc_report.builtin.importers.collector import (
    Collector,
    Fields,
    RowError,
    location_from_intercept,
    number,
    round_noise,
)
from icc_report.builtin.importers.programs.text_files import text_lines

ITEM_ROW = re.compile(r"1\t[^\t]+(\t\d+){4}(\t[-+\d.e]+){2,}\s*")
IRTPRO_ROW = re.compile(r"[^\t]+(\t\d+){3}(\t[-+\d.e]+){2,}\s*")
GROUP, ITEM = "0", "1"  # a row's first cell
FEWEST_CELLS = 7  # kind of row, name, group, dimensions, model and two numbers
THREE_PL, GRADED, NOMINAL = 1, 2, 3  # an item's model
NORMAL, HISTOGRAM = 0, 1  # a group's distribution
TREND = 0  # a nominal item's kind of contrast


def recognizes(source: Source) -> bool:
    """Return whether the file is flexMIRT's -prm.txt, or the different file that IRTPRO also names -prm.txt."""
    first = next(filter(str.strip, text_lines(source, 5)), "")
    # IRTPRO's file is recognised only so that the refusal can name the program.
    is_irtpro = source.path.name.lower().endswith("-prm.txt") and IRTPRO_ROW.fullmatch(first)
    return bool(ITEM_ROW.fullmatch(first) or is_irtpro)


def read(source: Source) -> Imported:
    """Return the items in the file. If it has several groups, each group becomes a scale."""
    rows = [(line, row.strip().split("\t")) for line, row in enumerate(text_lines(source), 1) if row.strip()]
    if not rows or not ITEM_ROW.fullmatch("\t".join(rows[0][1])):
        source.refuse("This is not flexMIRT's -prm.txt. IRTPRO's file of that name is not supported: use a table.")
    groups = {cells[2]: cells[1] for _, cells in rows if cells[0] == GROUP and len(cells) > 2}
    several = len({cells[2] for _, cells in rows if len(cells) > 2}) > 1
    collector = Collector(
        source, "flexMIRT parameters: b = -intercept / slope, and c is the inverse logit of guessing."
    )
    scales: Fields = {}
    for line, cells in rows:
        with collector.row(line, cells[1] if len(cells) > 1 else None):
            if len(cells) < FEWEST_CELLS or cells[0] not in (GROUP, ITEM):
                raise RowError("This is neither an item's row nor a group's. Delete it, or export the file again.")
            kind, name, group = cells[:3]
            numbers = [number(cell, f"Field {field_number}") for field_number, cell in enumerate(cells[3:], 4)]
            dimensions, model, *values = numbers
            if dimensions != 1:
                source.refuse(
                    f"The model has {dimensions:g} dimensions. Multidimensional models are not supported.", line
                )
            scale = groups.get(group, f"Group {group}") if several else ""
            if kind == ITEM:
                collector.add(line, {"id": name, "scale": scale, **_item(model, int(values[0]), values[1:])})
            else:
                scales[scale] = {"population": _population(model, values)}
    return collector.finish({"scales": scales})


def _population(kind: float, values: list[float]) -> Fields:
    """Return the mean and SD of θ from the numbers in a group's row.

    `kind` is flexMIRT's code for the group's distribution. For an empirical histogram, the number of points and their
    range come before the mean and the variance.
    """
    moments = values[2:4] if kind == HISTOGRAM else values[:2]
    if kind not in (NORMAL, HISTOGRAM) or len(moments) < 2 or moments[1] <= 0:
        raise RowError("The group's row has no readable mean and variance. Delete it to assume 0 and 1.")
    mean, variance = moments
    return {"mean": mean, "sd": round_noise(math.sqrt(variance))}


def _item(model: float, categories: int, values: list[float]) -> Fields:
    """Return an item's parameters, converted from slope-intercept form."""
    if model == THREE_PL and len(values) == 3:
        logit, intercept, a = values
        c = (1 + math.tanh(logit / 2)) / 2  # the inverse logit, in a form that cannot overflow
        return {"a": a, "b": location_from_intercept(intercept, a), "c": round_noise(c)}
    if model == GRADED and len(values) == categories:
        *intercepts, a = values
        thresholds = [location_from_intercept(intercept, a) for intercept in intercepts]
        return {"a": a, "b": thresholds[0]} if categories == 2 else {"a": a, "thresholds": thresholds}
    if model == NOMINAL:
        return _partial_credit(categories, values)
    raise RowError(f"Model {model:g} with {categories} categories and {len(values)} parameters is not supported.")


def _partial_credit(categories: int, values: list[float]) -> Fields:
    """Return the slope and steps of a partial-credit item, which flexMIRT writes as a nominal item.

    The item must use trend contrasts, with the categories' scoring coefficients fixed at 0, 1, 2… Otherwise a
    `RowError` is raised. Each category's intercept is computed from flexMIRT's gamma parameters, of which the first
    gives a linear term and the others give sine terms.
    """
    top = categories - 1
    unsupported = RowError("flexMIRT's nominal model is supported only as a GPCM with trend contrasts.")
    if top < 1 or len(values) != 2 * top + 3:
        raise unsupported
    scoring_contrast, *alphas = values[: top + 1]
    a, intercept_contrast, linear, *sine_terms = values[top + 1 :]
    has_even_scores = alphas[0] == 1 and not any(alphas[1:])
    if scoring_contrast != TREND or intercept_contrast != TREND or not has_even_scores:
        raise unsupported
    intercepts = [
        k * linear + sum(gamma * math.sin(math.pi * j * k / top) for j, gamma in enumerate(sine_terms, 1))
        for k in range(categories)
    ]
    return {"a": a, "steps": [location_from_intercept(upper - lower, a) for lower, upper in pairwise(intercepts)]}
