"""The one table of all the groups, with their scores and a count of the items that differ."""

from collections.abc import Iterator

from icc_report import Analysis, Number, ScaleAnalysis, Table
from icc_report.builtin.sections.dif_chart import Compared, compared_items
from icc_report.toolkit import Groups, _, brief, decimal, ngettext, scale_title, sentences

Cell = str | int | Number | None


def group_table(analysis: Analysis) -> Table | None:
    """Return the table, or None if no column has two groups that are large enough to be named."""
    listed = [(scale, groups) for scale, groups in _columns(analysis) if len(groups.shown) > 1]
    if not listed:
        return None
    names = list(dict.fromkeys(groups.column for _scale, groups in listed))
    has_scales, has_columns = len(analysis.scales) > 1, len(names) > 1
    has_totals = any(group.mean is not None for _scale, groups in listed for group in groups.shown)
    rows = []
    for scale, groups in listed:
        before = [scale_title(scale)] * has_scales + [groups.column] * has_columns
        with analysis.speaking(scale.scale):
            rows += [[*before, *row] for row in _rows(scale, groups, has_totals)]
    words = [_("Scale")] * has_scales + ([_("Column"), _("Group")] if has_columns else names) + [_("Items that differ")]
    numbers = [_("People"), *[_("Mean total"), _("SD")] * has_totals, _("Mean θ")]
    return Table([*words, *numbers], rows, text_columns=len(words))


def _columns(analysis: Analysis) -> list[tuple[ScaleAnalysis, Groups]]:
    return [(scale, groups) for scale in analysis.scales if scale.observed for groups in scale.observed.groups]


def _rows(scale: ScaleAnalysis, groups: Groups, has_totals: bool) -> Iterator[list[Cell]]:
    found: dict[str, str] = {}
    for comparison, compared in compared_items(scale):
        if comparison.column == groups.column and compared:
            found |= {comparison.reference: _("(the reference)"), comparison.focal: _counts(compared)}
    # Scores that were rounded to hide a small group get no more digits than they have.
    is_coarse = bool(groups.too_small) and all(round(group.theta, 1) == group.theta for group in groups.shown)
    digits = 0 if all((group.mean or 0) % 1 == (group.sd or 0) % 1 == 0 for group in groups.shown) else 1
    for group in groups.shown:
        totals = [Number(decimal(value, digits), value) for value in (group.mean, group.sd) if has_totals]
        theta = Number(brief(group.theta) if is_coarse else scale.scale.population.show(group.theta), group.theta)
        yield [group.name, found.get(group.name, _("not compared")), group.n, *totals, theta]


def _counts(compared: Compared) -> str:
    large = sum(dif.is_large for _result, dif in compared)
    slight = sum(dif.differs for _result, dif in compared) - large
    crossing = sum(dif.crosses and not dif.differs for _result, dif in compared)
    counts = [
        _("{n} large", n=large) if large else "",
        _("{n} slight to moderate", n=slight) if slight else "",
        _("{n} with crossing curves", n=crossing) if crossing else "",
    ]
    text = _(", ").join(filter(None, counts)) or _("none found")
    return _("{found} (tentative)", found=text) if all(dif.tentative for _result, dif in compared) else text


def left_out(analysis: Analysis) -> list[str]:
    """Return a line for each column that leaves people out. What holds for several scales is said once."""
    lines: dict[tuple[str, str], list[str]] = {}
    for scale, groups in _columns(analysis):
        if text := sentences(_left_out(groups, analysis)):
            lines.setdefault((groups.column, text), []).append(scale_title(scale))
    return [
        _("{name}: {text}", name=" · ".join([*scales * (len(scales) < len(analysis.scales)), column]), text=text)
        for (column, text), scales in lines.items()
    ]


def _left_out(groups: Groups, analysis: Analysis) -> Iterator[str]:
    if groups.without:
        yield ngettext(
            "{n} person has no group, and is left out here alone.",
            "{n} people have no group, and are left out here alone.",
            groups.without,
        )
    if groups.too_small:
        yield ngettext(
            "{n} group has fewer than {smallest} people, and is not shown.",
            "{n} groups have fewer than {smallest} people, and are not shown.",
            groups.too_small,
            smallest=brief(analysis.cutoffs["dif"].limits.get("smallest", 20)),
        )
    if len(groups.shown) < 2:
        yield _("No group could be compared with the reference.")
    elif groups.too_small:
        yield _("The others’ scores are rounded, so as to give nothing away.")
