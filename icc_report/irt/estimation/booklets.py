"""Who took which booklet, and the rule by which the booklets get a mean and SD each."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from icc_report.core.responses.data import NOT_GIVEN, Scores
from icc_report.irt.connected import connected_sets
from icc_report.support.tables.cells import Mask

BEYOND_CHANCE = 3  # SDs of a chi-square


class Booklets(NamedTuple):
    """The booklets of one scale."""

    names: list[str]
    items: Mask  # (booklets, items): which items each has
    places: Scores  # each person's in `names`; for someone in no booklet, the place after the last
    people: int  # who answered any item of the scale

    @property
    def sizes(self) -> NDArray[np.intp]:
        """Return how many people took each booklet."""
        return np.bincount(self.places)[: len(self.names)]


class _Association(NamedTuple):
    """How well one score predicts a person's booklet."""

    gain: float  # in the log likelihood, which is half of G²
    df: int


def gain_needed(booklets: Booklets, scores: Sequence[Scores]) -> float | None:
    """Return how far a mean and SD for each booklet must raise the log likelihood, or None if no fit is worth trying.

    They must lower BIC. They must also do better, by BIC, than a model in which the items that all booklets have chose
    each person's booklet. That is so in a multistage test, where one population is right and several would give bias.
    """
    if len(booklets.names) < 2 or _are_stages_of_one_test(booklets.items):
        return None
    by_item, by_total, routings = [], [], []
    for has_block, block in _shared_blocks(booklets.items):
        of_items = [_association(booklets.places, has_block, scores[at]) for at in block]
        total = np.array([scores[at] for at in block]).clip(0).sum(axis=0)
        by_item += of_items
        by_total.append(_association(booklets.places, has_block, total))
        if has_block.all():
            routings = [*of_items, by_total[-1]]
    # Totals also show a difference in spread, and single items one that reversed items hide in a total.
    seem_alike = not _is_beyond_chance(by_item) and not _is_beyond_chance(by_total)
    if seem_alike and len(connected_sets(booklets.items)) == 1:  # or else only anchors can show a difference
        return None
    cost = math.log(booklets.people) / 2  # of one parameter
    by_routing = max([0, *(each.gain - cost * each.df for each in routings)])
    return cost * 2 * (len(booklets.names) - 1) + by_routing


def _are_stages_of_one_test(items: Mask) -> bool:
    """Return whether the booklets have the same items, or are three or more of which each extends the last.

    The second is what a rule such as "stop after three wrong answers" leaves, and there too one population is right.
    """
    different = sorted(np.unique(items, axis=0), key=np.count_nonzero)
    return len(different) != 2 and all((shorter <= longer).all() for shorter, longer in pairwise(different))


def _shared_blocks(items: Mask) -> Iterator[tuple[Mask, list[int]]]:
    """Yield each set of two or more booklets, with the items that just those booklets have."""
    patterns, pattern_of = np.unique(items.T, axis=0, return_inverse=True)
    for at, has_block in enumerate(patterns):
        if has_block.sum() > 1:
            yield has_block, np.flatnonzero(pattern_of == at).tolist()


def _is_beyond_chance(associations: Sequence[_Association]) -> bool:
    """Return whether the booklets differ on the items that they share. This saves random booklets a second fit."""
    chi_square, df = 2 * sum(each.gain for each in associations), sum(each.df for each in associations)
    return chi_square > df + BEYOND_CHANCE * math.sqrt(2 * df)


def _association(places: Scores, compared: Mask, scores: NDArray[Any]) -> _Association:
    """Return the G² test of the `compared` booklets by their scores. An empty cell takes no degree of freedom."""
    who = np.flatnonzero(scores != NOT_GIVEN)
    count, width = len(compared), int(scores.max(initial=0)) + 1
    cells = places[who].astype(np.intp) * width + scores[who]
    table = np.bincount(cells, minlength=(count + 1) * width).reshape(-1, width)[:count][compared]
    rows, columns, is_filled = table.sum(axis=1), table.sum(axis=0), table > 0
    expected = np.outer(rows, columns)[is_filled] / max(table.sum(), 1)
    df = np.count_nonzero(table) - np.count_nonzero(rows) - np.count_nonzero(columns) + 1
    return _Association(float(table[is_filled] @ np.log(table[is_filled] / expected)), max(int(df), 0))
