"""Build the chapter on fairness: one table of the groups, and a section for each comparison that finds DIF."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from icc_report import (
    Analysis,
    Block,
    Chapter,
    Chart,
    Heading,
    ItemAnalysis,
    Link,
    Number,
    Paragraph,
    ScaleAnalysis,
    Table,
)
from icc_report.builtin.interpreters.dif import (
    difference_in_words,
    effect_of,
    evidence_strength,
    favoured_groups,
    percentage_points,
)
from icc_report.builtin.sections.dif_chart import Compared, compared_items, dif_charts
from icc_report.builtin.sections.group_table import group_table, left_out_notes
from icc_report.toolkit import (
    Dif,
    GroupComparison,
    _,
    decimal,
    item_link,
    listing,
    ngettext,
    scale_title,
    sentences,
    some_of,
)

MOST_CHARTS = 4  # later comparisons get a table but no chart


class _ComparedGroups(NamedTuple):
    """One comparison of two groups on one scale, with each item's result."""

    scale: ScaleAnalysis
    summary: GroupComparison
    compared: Compared
    name: str  # of its chart

    @property
    def is_very_long(self) -> bool:
        return bool(self.scale.observed and self.scale.observed.is_very_long)

    @property
    def flagged(self) -> Compared:
        """Return the items that are flagged for DIF, the strongest evidence first."""
        flagged = [(result, dif) for result, dif in self.compared if dif.is_flagged]
        return sorted(flagged, key=lambda pair: _sort_key(pair[1]), reverse=True)


def _sort_key(dif: Dif) -> tuple[bool, bool, float]:
    """Return a sort key that ranks large differences above smaller ones, and those above crossing curves."""
    return dif.is_large, dif.differs, evidence_strength(dif)


def _comparisons(analysis: Analysis) -> list[_ComparedGroups]:
    """Return each comparison of two groups, on each scale, in which at least one item was tested for DIF."""
    return [
        _ComparedGroups(scale, summary, compared, f"scale-{number}-dif-{index}")
        for number, scale in enumerate(analysis.scales, 1)
        for index, (summary, compared) in enumerate(compared_items(scale), 1)
        if compared
    ]


def _with_findings(comparisons: list[_ComparedGroups]) -> list[_ComparedGroups]:
    """Return the comparisons that flag an item, the one with the strongest finding first."""
    found = [each for each in comparisons if each.flagged]
    return sorted(found, key=lambda each: _sort_key(each.flagged[0][1]), reverse=True)


def opening(analysis: Analysis) -> str:
    """Return the summary's sentences on DIF, or "" if the responses have no groups."""
    if not any(scale.observed and scale.observed.groups for scale in analysis.scales):
        return ""
    if not (comparisons := _comparisons(analysis)):
        return _("The groups are too small to judge whether the items are fair to them.")
    flagged: dict[str, list[tuple[ItemAnalysis, Dif]]] = {}
    for each in _with_findings(comparisons):
        flagged.setdefault(each.summary.column, []).extend(each.flagged)
    parts = []
    for column, found in flagged.items():
        parts += [*_verdicts(column, found), _if_tentative(found)]
    if others := [each for each in comparisons if each.summary.column not in flagged]:
        columns = listing(list(dict.fromkeys(f"“{each.summary.column}”" for each in others)))
        parts.append(_("By {columns}, no item favours one group among people of equal ability.", columns=columns))
        parts.append(_if_tentative([pair for each in others for pair in each.compared]))
    return sentences(parts)


def _verdicts(column: str, flagged: Compared) -> Iterator[str]:
    """Yield the summary's sentences on the flagged items of one grouping column."""
    large = {result.item.id for result, dif in flagged if dif.is_large}
    differing = {result.item.id for result, dif in flagged if dif.differs}
    crossing = [(result, dif) for result, dif in flagged if dif.crosses and result.item.id not in large]
    if large:
        yield ngettext(
            "By {columns}, {n} item works very differently for people of equal ability.",
            "By {columns}, {n} items work very differently for people of equal ability.",
            len(large),
            columns=f"“{column}”",
        )
    elif differing:
        yield _(
            "By {columns}, no item shows a large difference between people of equal ability. Items with a smaller "
            "difference: {n}.",
            n=len(differing),
            columns=f"“{column}”",
        )
    if len(crossing) == 1:
        result, dif = crossing[0]
        yield _(
            "By “{column}”, {item} favours “{low}” at low ability, and “{high}” at high.",
            column=column,
            item=result.item.id,
            **favoured_groups(dif),
        )
    elif crossing:
        yield _(
            "By “{column}”, the group that is favoured changes with ability on {items}.",
            column=column,
            items=some_of(list(dict.fromkeys(result.item.id for result, _dif in crossing)), most=4),
        )


def _if_tentative(compared: Compared) -> str:
    """Return a caution if all these results come from small groups, and otherwise ""."""
    return _("The groups are small, so that is tentative.") if all(dif.tentative for _result, dif in compared) else ""


def chapter(analysis: Analysis) -> Chapter:
    """Return the chapter on fairness. It is empty if the responses have no groups."""
    comparisons = _comparisons(analysis)
    blocks: list[Block] = []
    if comparisons:
        blocks.append(Paragraph(_introduction(comparisons), "intro"))
    if table := group_table(analysis):
        blocks.append(table)
    blocks += [Paragraph(line, "note") for line in left_out_notes(analysis)]
    for index, each in enumerate(_with_findings(comparisons)):
        with analysis.use_language(each.scale.scale):
            blocks += [Heading(_title(each, analysis)), _flagged_table(each.flagged)]
            if remarks := sentences(_remarks(each)):
                blocks.append(Paragraph(remarks))
            if index < MOST_CHARTS and any(dif.is_large for _result, dif in each.flagged):
                blocks += dif_charts(each.summary, each.compared, each.name)
    return Chapter("fairness", _("Is it fair to each group?"), blocks)


def charts(analysis: Analysis) -> list[Chart]:
    """Return the charts of every comparison, whether or not the report shows them."""
    return [
        replace(chart, title=_title(each, analysis))
        for each in _comparisons(analysis)
        for chart in dif_charts(each.summary, each.compared, each.name)
    ]


def _introduction(comparisons: list[_ComparedGroups]) -> str:
    text = _(
        "Groups may differ in their scores though every item is fair, so each item is judged among people of equal "
        "ability. A bias that all the items share cannot be seen in this way."
    )
    by_scale = Counter(each.scale.scale.name for each in comparisons)
    allowance = _("The findings allow for the number of comparisons, at a false discovery rate of 5%.")
    are_many = max(by_scale.values()) > 1 or any(each.is_very_long for each in comparisons)
    return sentences([text, allowance if are_many else ""])


def _title(comparison: _ComparedGroups, analysis: Analysis) -> str:
    summary = comparison.summary
    scale = [scale_title(comparison.scale)] if len(analysis.scales) > 1 else []
    groups = _("{focal} against {reference}", focal=summary.focal, reference=summary.reference)
    return " · ".join([*scale, summary.column, groups])


def _remarks(comparison: _ComparedGroups) -> Iterator[str]:
    """Yield sentences on how much DIF adds to one group's total, on small groups, and on how people were matched."""
    summary = comparison.summary
    if summary.net_effect:
        yield _(
            "In all, the differences add {marks} to the total score of someone in “{group}”.",
            marks=decimal(abs(summary.net_effect)),
            group=summary.focal if summary.net_effect > 0 else summary.reference,
        )
    if sizes := [min(dif.n_reference, dif.n_focal) for _result, dif in comparison.flagged if dif.tentative]:
        yield _("With as few as {n} people in a group, the results are tentative.", n=min(sizes))
    if summary.matched_on == "theta" and not comparison.is_very_long:
        yield _("Not everyone was given every item, so people are matched on θ.")
    if summary.left_out:
        yield _(
            "The comparison was repeated, with people matched on a score that leaves out {items}.",
            items=some_of(summary.left_out, most=4),
        )
    if not summary.purified:
        yield _(
            "So many items differ that too few are left to match people on, so people are matched on all the items."
        )


def _flagged_table(flagged: Compared) -> Table:
    rows: list[list[str | Link | Number]] = [
        [
            item_link(result.item.id),
            dif.adjusted_class,
            *_favoured(result, dif),
            Number("{} ({})".format(*map(decimal, effect_of(dif))), effect_of(dif)[0]),
        ]
        for result, dif in flagged
    ]
    return Table(
        [_("Item"), _("Class"), _("Favours"), _("By how much"), _("Effect (standard error)")], rows, text_columns=4
    )


def _favoured(result: ItemAnalysis, dif: Dif) -> tuple[str, str]:
    """Return which group an item favours, and by how much."""
    if dif.differs:
        return dif.focal if dif.favours == "focal" else dif.reference, difference_in_words(result, dif)
    gaps = [percentage_points(gap or 0) for gap in (dif.gap_low, dif.gap_high)]
    return _("{low} at low ability; {high} at high", **favoured_groups(dif)), _("; ").join(gaps)
