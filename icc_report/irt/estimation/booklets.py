"""This module decides whether the people of each booklet need their own mean and SD of θ."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from icc_report.core.responses.data import NOT_GIVEN, Scores
from icc_report.irt.connected import connected_sets
from icc_report.support.tables.cells import Mask

BEYOND_CHANCE = 3  # a chi-square is significant if it is this many SDs above its degrees of freedom


class Booklets(NamedTuple):
    """The booklets of one scale, and who took each."""

    names: list[str]
    items: Mask  # shape (booklets, items): whether the booklet has the item
    membership: Scores  # shape (people,): an index into `names`, or len(names) for a person in no booklet
    people: int  # the number who answered any item of the scale

    @property
    def sizes(self) -> NDArray[np.intp]:
        """The number of people who took each booklet."""
        return np.bincount(self.membership)[: len(self.names)]


class _Association(NamedTuple):
    """How well people's scores on one item, or their totals on several, predict which booklet they took."""

    gain: float  # the gain in log likelihood, which is half of G²
    df: int


def gain_needed(booklets: Booklets, scores: Sequence[Scores]) -> float | None:
    """Return the gain in log likelihood that would justify a mean and SD for each booklet.

    Return None if a fit with separate means and SDs is not worth trying. The gain must be enough to lower BIC. That fit
    must also have a better BIC than a routing model, in which a person's scores on the items common to all booklets
    decide their booklet. The routing model describes a multistage test, for which one population is right and several
    would bias the estimates.
    """
    if len(booklets.names) < 2 or _are_stages_of_one_test(booklets.items):
        return None
    by_item, by_total, routings = [], [], []
    for has_block, block in _shared_blocks(booklets.items):
        of_items = [_association(booklets.membership, has_block, scores[index]) for index in block]
        total = np.array([scores[index] for index in block]).clip(0).sum(axis=0)
        by_item += of_items
        by_total.append(_association(booklets.membership, has_block, total))
        if has_block.all():
            routings = [*of_items, by_total[-1]]
    # Totals also reveal a difference in spread. Single items reveal a difference that reversed items cancel in a total.
    seem_alike = not _is_beyond_chance(by_item) and not _is_beyond_chance(by_total)
    # if the booklets are unconnected, only anchors can compare them
    if seem_alike and len(connected_sets(booklets.items)) == 1:
        return None
    cost = math.log(booklets.people) / 2  # BIC's penalty for one parameter, in log likelihood
    by_routing = max([0, *(each.gain - cost * each.df for each in routings)])
    return cost * 2 * (len(booklets.names) - 1) + by_routing


def _are_stages_of_one_test(items: Mask) -> bool:
    """Return whether all booklets have the same items, or there are three or more and each extends the one before.

    A rule such as "stop after three wrong answers" produces booklets that extend each other. In both cases one
    population is right.
    """
    different = sorted(np.unique(items, axis=0), key=np.count_nonzero)
    return len(different) != 2 and all((shorter <= longer).all() for shorter, longer in pairwise(different))


def _shared_blocks(items: Mask) -> Iterator[tuple[Mask, list[int]]]:
    """Yield each set of two or more booklets, as a mask, with the items that exactly those booklets have."""
    patterns, pattern_of = np.unique(items.T, axis=0, return_inverse=True)
    for index, has_block in enumerate(patterns):
        if has_block.sum() > 1:
            yield has_block, np.flatnonzero(pattern_of == index).tolist()


def _is_beyond_chance(associations: Sequence[_Association]) -> bool:
    """Return whether the people of different booklets score significantly differently on the items that they share.

    If they do not, as when booklets were assigned at random, the slow fit with a mean and SD for each booklet can
    usually be skipped.
    """
    chi_square, df = 2 * sum(each.gain for each in associations), sum(each.df for each in associations)
    return chi_square > df + BEYOND_CHANCE * math.sqrt(2 * df)


def _association(membership: Scores, compared: Mask, scores: NDArray[Any]) -> _Association:
    """Return the G² test of independence between booklet and score, among the `compared` booklets.

    Each empty cell of the table removes one degree of freedom.
    """
    people = np.flatnonzero(scores != NOT_GIVEN)
    count, width = len(compared), int(scores.max(initial=0)) + 1
    cells = membership[people].astype(np.intp) * width + scores[people]
    table = np.bincount(cells, minlength=(count + 1) * width).reshape(-1, width)[:count][compared]
    rows, columns, is_filled = table.sum(axis=1), table.sum(axis=0), table > 0
    expected = np.outer(rows, columns)[is_filled] / max(table.sum(), 1)
    df = np.count_nonzero(table) - np.count_nonzero(rows) - np.count_nonzero(columns) + 1
    return _Association(float(table[is_filled] @ np.log(table[is_filled] / expected)), max(int(df), 0))
