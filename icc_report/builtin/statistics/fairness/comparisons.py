"""Compare each group with the reference group on every item, with two-stage purification."""

from collections.abc import Collection, Iterator
from typing import Any

import numpy as np

from icc_report import Array, Cutoffs, Sample
from icc_report.builtin.statistics.fairness.crossing import SIGNIFICANT_CROSSING, Crossing, crossing
from icc_report.builtin.statistics.fairness.mantel import LARGE, NEGLIGIBLE, MantelResult, compare
from icc_report.builtin.statistics.fairness.matching import ByTheta, ByTotal
from icc_report.builtin.statistics.fairness.multiple_comparisons import adjust_for_multiple_tests
from icc_report.toolkit import NOT_GIVEN, Dif, GroupComparison, Grouping, GroupPoint, ItemId, track

CUTOFFS = Cutoffs(limits={"tentative": 200, "smallest": 20, "crossing": 0.05}, source="icc-report")
FEWEST_TO_MATCH_ON = 3  # purification must leave this many items, and at least half of all items
MOST_POINTS, FEWEST_IN_A_POINT = 6, 15


def shown_groups(sample: Sample, grouping: Grouping) -> list[int]:
    """Return the indexes of the groups that are large enough to be reported."""
    sizes = np.bincount(grouping.places + 1, minlength=len(grouping.names) + 1)[1:]
    return [index for index, size in enumerate(sizes) if size >= max(sample.limits("dif", CUTOFFS)["smallest"], 2)]


def comparisons(sample: Sample) -> list[tuple[GroupComparison, dict[int, Dif]]]:
    """Return, for each comparison of two groups, its summary and its results by the item's index."""
    found = []
    groupings = sample.groupings if sample.summable else ()
    for grouping in groupings:
        shown = shown_groups(sample, grouping)
        if 0 in shown:
            found += [TwoGroups(sample, grouping, focal).run() for focal in track(shown[1:], "Comparing groups")]
    adjusted = [results for _summary, results in found]
    # The ETS and NAEP classes were made for a single comparison on a test of ordinary length.
    if len(found) > 1 or sample.is_very_long:
        adjusted = adjust_for_multiple_tests(adjusted)
    return [
        (summary._replace(net_effect=_net_effect(sample, summary, results)), results)
        for (summary, _unadjusted), results in zip(found, adjusted, strict=True)
    ]


def _net_effect(sample: Sample, summary: GroupComparison, results: dict[int, Dif]) -> float:
    """Return the marks that the items with DIF add to the total of an average person in the focal group."""
    counted = [dif for index, dif in results.items() if dif.differs and sample.items[index].is_scored]
    return sum(dif.difference * dif.n_focal for dif in counted) / summary.n_focal


class TwoGroups:
    """The comparison of one focal group with the reference group."""

    def __init__(self, sample: Sample, grouping: Grouping, focal: int) -> None:
        self.sample, self.limits = sample, sample.limits("dif", CUTOFFS)
        self.names = grouping.column, grouping.names[0], grouping.names[focal]
        self.people = np.flatnonzero((grouping.places == 0) | (grouping.places == focal))
        self.is_focal = (grouping.places[self.people] == focal).astype(np.intp)
        self.unscored = {index for index, item in enumerate(sample.items) if not item.is_scored}
        is_by_total = sample.complete[self.people].all() and not sample.is_very_long
        self.matching: Any = ByTotal if is_by_total else ByTheta

    def run(self) -> tuple[GroupComparison, dict[int, Dif]]:
        """Return the summary of the comparison, and its results by the item's index.

        Items with large DIF in the first stage are left out of the matching in the second, if enough items remain.
        """
        tables = first_tables = dict(self.tables(left_out=()))
        outcomes = self.outcomes(tables)
        left_out = [
            index for index, outcome in outcomes.items() if outcome.class_ in LARGE and index not in self.unscored
        ]
        count = len(self.sample.summable)
        can_purify = count - len(left_out) >= max(FEWEST_TO_MATCH_ON, count / 2)
        if left_out and can_purify:
            tables = dict(self.tables(set(left_out)))
            outcomes = self.outcomes(tables)
        results = {index: self.dif(index, outcomes[index], first_tables[index], tables[index]) for index in outcomes}
        focal = int(self.is_focal.sum())
        summary = GroupComparison(
            *self.names,
            n_reference=len(self.people) - focal,
            n_focal=focal,
            matched_on=self.matching.name,
            left_out=tuple(ItemId(self.sample.items[index].id) for index in left_out if can_purify),
            purified=can_purify or not left_out,
            net_effect=0.0,  # known only once all the comparisons are made
        )
        return summary, results

    def tables(self, left_out: Collection[int]) -> Iterator[tuple[int, Array]]:
        """Yield each item's index and its counts as (strata, groups, marks). The matching score omits `left_out`.

        An item is skipped if too few people in either group were given it.
        """
        matching = self.matching(self.sample, self.people, {*left_out, *self.unscored})
        is_everyone = len(self.people) == len(self.sample.complete)
        for index in np.flatnonzero(self.sample.ordered).tolist():
            responses = self.sample.responses[index]
            scores, levels = self.sample.scores[index], responses.places
            if not is_everyone:
                scores, levels = scores[self.people], levels[self.people]
            is_given_to_all = self.matching is ByTotal and index not in self.unscored
            given = slice(None) if is_given_to_all else np.flatnonzero(scores != NOT_GIVEN)
            strata, width = matching.strata(index, given, scores[given]), len(responses.levels)
            cells = (2 * strata + self.is_focal[given]) * width + levels[given]
            counts = np.bincount(cells, minlength=2 * width * (strata.max(initial=0) + 1))
            table = counts.reshape(-1, 2, width).astype(float)
            if table.sum(axis=(0, 2)).min() >= max(self.limits["smallest"], 1):
                yield index, table

    def outcomes(self, tables: dict[int, Array]) -> dict[int, MantelResult]:
        """Return the result of the Mantel-Haenszel or Mantel test for each item that can be tested."""
        found = {index: compare(*self.with_marks(index, table)) for index, table in tables.items()}
        return {index: outcome for index, outcome in found.items() if outcome}

    def with_marks(self, index: int, table: Array) -> tuple[Array, Array]:
        """Return an item's counts and its marks, without any marks that nobody in the sample has."""
        responses = self.sample.responses[index]
        occurs = np.ones(2, bool) if len(responses.levels) == 2 else responses.counts() > 0
        return table[..., occurs], responses.levels[occurs]

    def dif(self, index: int, outcome: MantelResult, first_table: Array, table: Array) -> Dif:
        """Return an item's full result. `first_table` has its counts before purification, and `table` after."""
        sizes = table.sum(axis=(0, 2)).astype(int).tolist()
        unpurified, marks = self.with_marks(index, first_table)
        two_scores = len(marks) == 2
        cross = crossing(unpurified) if two_scores else None
        crosses = self.is_sizeable(cross)
        is_flagged = crosses or outcome.class_ not in NEGLIGIBLE
        return Dif(
            *self.names,
            n_reference=sizes[0],
            n_focal=sizes[1],
            chi_square=outcome.chi_square,
            p=outcome.p,
            class_=outcome.class_,
            favours="focal" if outcome.effect > 0 else "reference",
            difference=outcome.difference,
            delta=outcome.effect if two_scores else None,
            delta_se=outcome.se if two_scores else None,
            nonuniform_p=cross.p if cross else None,
            crosses=crosses,
            effect_size=None if two_scores else outcome.effect,
            effect_se=None if two_scores else outcome.se,
            tentative=min(sizes) < self.limits["tentative"],
            points=tuple(self.points(index, table)) if is_flagged else (),
            adjusted_p=outcome.p,
            gap_low=cross.gap_low if cross and crosses else None,
            gap_high=cross.gap_high if cross and crosses else None,
        )

    def is_sizeable(self, cross: Crossing | None) -> bool:
        """Return whether the groups' curves cross significantly, and by enough to matter."""
        return cross is not None and cross.p < SIGNIFICANT_CROSSING and cross.size >= self.limits["crossing"]

    def points(self, index: int, table: Array) -> Iterator[GroupPoint]:
        """Yield the points for the chart of the two groups' mean marks against θ.

        Neighbouring strata are joined until each point has enough people from both groups. When strata are joined, both
        groups' means use the same weight for each stratum.
        """
        responses, sizes = self.sample.responses[index], table.sum(axis=2)
        shares = (responses.levels - responses.minimum) / (responses.maximum - responses.minimum)
        means = table @ shares / sizes.clip(1)
        weights = sizes.min(axis=1)
        count = int(min(weights.sum() // FEWEST_IN_A_POINT, MOST_POINTS))
        point_of = ((weights.cumsum() - weights / 2) / weights.sum() * count).astype(int)
        # A stratum is drawn at the θ that has the same percentile rank.
        given = self.sample.scores[index][self.people] != NOT_GIVEN
        everyone = sizes.sum(axis=1)
        thetas = np.quantile(
            self.sample.abilities[self.people][given], (everyone.cumsum() - everyone / 2) / given.sum()
        )
        for point in range(count):
            point_weights = weights * (point_of == point)
            if point_weights.sum() >= FEWEST_IN_A_POINT / 2:
                reference, focal = (point_weights @ means / point_weights.sum()).round(2)
                yield GroupPoint(float(point_weights @ thetas / point_weights.sum()), reference, focal)
