"""The chapter on fairness: the groups, and then each one against the reference."""

from collections import Counter
from collections.abc import Iterator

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
from icc_report.builtin.interpreters.dif import effect_of, percentage_points
from icc_report.builtin.sections.dif_chart import Compared, dif_charts
from icc_report.toolkit import (
    Dif,
    GroupComparison,
    Groups,
    _,
    brief,
    decimal,
    item_link,
    listing,
    ngettext,
    scale_title,
    sentences,
    some_of,
)

MOST_CHARTS = 8  # comparisons by one column; of more, only those with a large difference are drawn


def opening(analysis: Analysis) -> str:
    grouped = [scale.observed for scale in analysis.scales if scale.observed and scale.observed.groups]
    if not grouped:
        return ""
    found = [result.observed for result in analysis.items if result.observed and result.observed.dif]
    if not found:
        return _("The groups are too small to judge whether the items are fair to them.")
    columns = listing(list(dict.fromkeys(f"“{dif.column}”" for evidence in found for dif in evidence.dif)))
    classes = Counter(evidence.dif_class[0] for evidence in found if evidence.dif_class)
    if classes["C"]:
        verdict = ngettext(
            "By {columns}, {n} item works very differently for people of equal ability.",
            "By {columns}, {n} items work very differently for people of equal ability.",
            classes["C"],
            columns=columns,
        )
    elif classes["B"]:
        verdict = _(
            "By {columns}, no item shows a large difference between people of equal ability, and {n} a smaller one.",
            n=classes["B"],
            columns=columns,
        )
    else:
        verdict = _("By {columns}, no item favours one group among people of equal ability.", columns=columns)
    is_tentative = all(dif.tentative for evidence in found for dif in evidence.dif)
    return sentences([verdict, _("The groups are small, so that is tentative.") if is_tentative else ""])


def chapter(analysis: Analysis) -> Chapter:
    blocks: list[Block] = []
    for scale in analysis.scales:
        with analysis.speaking(scale.scale):
            for groups in scale.observed.groups if scale.observed else ():
                blocks += _column(groups, scale, analysis)
    if blocks:
        intro = _(
            "Groups may differ in their scores though every item is fair. So each item is judged among people of "
            "equal ability: a difference that remains is called differential item functioning (DIF). It is a reason "
            "to read the item, and not proof of bias. A bias that all the items share cannot be seen in this way."
        )
        key = _(
            "A chart shows each item with its 95% interval. An item is in a band’s class only if its difference is "
            "also beyond chance: squares are slight to moderate, and triangles large."
        )
        has_charts = any(isinstance(block, Chart) for block in blocks)
        blocks.insert(0, Paragraph(sentences([intro, key if has_charts else ""]), "intro"))
    return Chapter("fairness", _("Is it fair to each group?"), blocks)


def _column(groups: Groups, scale: ScaleAnalysis, analysis: Analysis) -> Iterator[Block]:
    assert scale.observed is not None
    prefix = [scale_title(scale)] if len(analysis.scales) > 1 else []
    yield Heading(" · ".join([*prefix, groups.column]))
    if groups.shown:
        yield _scores(groups, scale)
    comparisons = [each for each in scale.observed.comparisons if each.column == groups.column]
    if left_out := _left_out(groups, analysis, is_compared=bool(comparisons)):
        yield Paragraph(left_out, "note")
    for comparison in comparisons:
        compared = [
            (result, dif)
            for result in scale.items
            for dif in (result.observed.dif if result.observed else ())
            if (dif.column, dif.focal) == (comparison.column, comparison.focal)
        ]
        title = _("{focal} against {reference}", focal=comparison.focal, reference=comparison.reference)
        yield Heading(" · ".join([*prefix, groups.column, title]))
        yield Paragraph(sentences(_findings(comparison, compared)))
        if len(comparisons) <= MOST_CHARTS or any(dif.class_[0] == "C" for _result, dif in compared):
            yield from dif_charts(comparison, compared)
        if table := _flagged(compared):
            yield table


def _scores(groups: Groups, scale: ScaleAnalysis) -> Table:
    has_totals = any(group.mean is not None for group in groups.shown)
    head = [_("Group"), _("People"), *([_("Mean total"), _("SD")] if has_totals else []), _("Mean θ")]
    is_coarse = bool(groups.too_small) and all(round(group.theta, 1) == group.theta for group in groups.shown)
    rows = [
        [
            group.name,
            group.n,
            *([group.mean, group.sd] if has_totals else []),
            Number(brief(group.theta) if is_coarse else scale.scale.population.show(group.theta), group.theta),
        ]
        for group in groups.shown
    ]
    is_whole = all((group.mean or 0) % 1 == (group.sd or 0) % 1 == 0 for group in groups.shown)
    return Table(head, rows, _("The groups’ scores, which are not DIF"), digits=0 if is_whole else 1)


def _left_out(groups: Groups, analysis: Analysis, is_compared: bool) -> str:
    said = []
    if groups.without:
        said.append(
            ngettext(
                "{n} person has no group, and is left out here alone.",
                "{n} people have no group, and are left out here alone.",
                groups.without,
            )
        )
    if groups.too_small:
        said.append(
            ngettext(
                "{n} group has fewer than {smallest} people, and is not shown.",
                "{n} groups have fewer than {smallest} people, and are not shown.",
                groups.too_small,
                smallest=brief(analysis.cutoffs["dif"].limits.get("smallest", 20)),
            )
        )
        said.append(_("The others’ scores are rounded, so as to give nothing away.") if groups.shown else "")
    if not is_compared:
        said.append(_("No group could be compared with the reference."))
    return sentences(said)


def _findings(comparison: GroupComparison, compared: Compared) -> Iterator[str]:
    if not compared:
        yield _("No item was given to enough people of both groups.")
        return
    classes = Counter(dif.class_[0] for _result, dif in compared)
    yield _(
        "Of {n} items, the difference is large in {large}, slight to moderate in {slight}, and negligible in {none}.",
        n=f"{len(compared):,}",
        large=classes["C"],
        slight=classes["B"],
        none=f"{classes['A']:,}",
    )
    if classes["B"] or classes["C"]:
        net = comparison.net_effect
        yield _(
            "Together, those that are not negligible add {marks} to the total of someone in “{group}”.",
            marks=decimal(abs(net)),
            group=comparison.focal if net > 0 else comparison.reference,
        )
    if any(dif.tentative for _result, dif in compared):
        smallest = min(min(dif.n_reference, dif.n_focal) for _result, dif in compared)
        yield _("With as few as {n} people in a group, the results are tentative.", n=smallest)
    if comparison.matched_on == "theta":
        yield _("Not everyone was given every item, so people are matched on θ.")
    if comparison.left_out:
        yield _("People were matched a second time, without {items}.", items=some_of(comparison.left_out))
    if not comparison.purified:
        yield _("So many items differ that too few are left to match on; these results match on them all.")


def _flagged(compared: Compared) -> Table | None:
    flagged = [(result, dif) for result, dif in compared if dif.class_[0] != "A" or dif.crosses]
    flagged.sort(key=lambda pair: (pair[1].class_[0], abs(pair[1].difference)), reverse=True)
    rows: list[list[str | Link | Number]] = [
        [
            item_link(result.item.id),
            dif.class_,
            _favoured(dif),
            _by_how_much(result, dif),
            Number("{} ({})".format(*map(decimal, effect_of(dif))), effect_of(dif)[0]),
        ]
        for result, dif in flagged
    ]
    head = [_("Item"), _("Class"), _("Favours"), _("By"), _("Effect (standard error)")]
    return Table(head, rows, text_columns=3) if rows else None


def _favoured(dif: Dif) -> str:
    if dif.class_[0] == "A":
        return _("each in turn: the curves cross")
    return dif.focal if dif.favours == "focal" else dif.reference


def _by_how_much(result: ItemAnalysis, dif: Dif) -> Number:
    if dif.delta is None:
        return Number(_("{marks} marks", marks=decimal(abs(dif.difference))), abs(dif.difference))
    return Number(_("{points} percentage points", points=percentage_points(result, dif)), abs(dif.difference))
