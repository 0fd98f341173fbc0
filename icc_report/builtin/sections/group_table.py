"""Build the table of all the groups, with their scores and the number of items that show DIF."""

from collections.abc import Iterator

from icc_report import Analysis, Number, ScaleAnalysis, Table
from icc_report.builtin.sections.dif_chart import Compared, compared_items
from icc_report.toolkit import Groups, _, brief, decimal, ngettext, scale_title, sentences

Cell = str | int | Number | None


def group_table(analysis: Analysis) -> Table | None:
    """Return the table of groups, or None if no --group column has two groups that are large enough to be shown."""
    listed = [(scale, groups) for scale, groups in _columns(analysis) if len(groups.shown) > 1]
    if not listed:
        return None
    names = list(dict.fromkeys(groups.column for _scale, groups in listed))
    has_scales, has_columns = len(analysis.scales) > 1, len(names) > 1
    has_totals = any(group.mean is not None for _scale, groups in listed for group in groups.shown)
    rows = []
    for scale, groups in listed:
        first_cells = [scale_title(scale)] if has_scales else []
        if has_columns:
            first_cells.append(groups.column)
        with analysis.use_language(scale.scale):
            rows += [[*first_cells, *row] for row in _rows(scale, groups, has_totals)]
    text_headers = [_("Scale")] if has_scales else []
    text_headers += [_("Column"), _("Group")] if has_columns else names
    text_headers.append(_("Items that differ"))
    totals = [_("Mean total"), _("SD")] if has_totals else []
    number_headers = [_("People"), *totals, _("Mean θ")]
    return Table([*text_headers, *number_headers], rows, text_columns=len(text_headers))


def _columns(analysis: Analysis) -> list[tuple[ScaleAnalysis, Groups]]:
    """Return the groups of each grouping column, for each scale."""
    return [(scale, groups) for scale in analysis.scales if scale.observed for groups in scale.observed.groups]


def _rows(scale: ScaleAnalysis, groups: Groups, has_totals: bool) -> Iterator[list[Cell]]:
    """Yield a row for each group that is large enough to be shown."""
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
    """Return in words how many items show a large difference, a smaller one, or crossing curves."""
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


def left_out_notes(analysis: Analysis) -> list[str]:
    """Return a note for each --group column in which some people have no group or are in too small a group.

    If several scales would get the same note, it is given once.
    """
    lines: dict[tuple[str, str], list[str]] = {}
    for scale, groups in _columns(analysis):
        if text := sentences(_left_out_sentences(groups, analysis)):
            lines.setdefault((groups.column, text), []).append(scale_title(scale))
    notes = []
    for (column, text), scales in lines.items():
        names = [*scales, column] if len(scales) < len(analysis.scales) else [column]
        notes.append(_("{name}: {text}", name=" · ".join(names), text=text))
    return notes


def _left_out_sentences(groups: Groups, analysis: Analysis) -> Iterator[str]:
    """Yield sentences on the people who have no group, and on the groups that are too small to show."""
    if groups.without:
        yield ngettext(
            "{n} person has no group, and is left out of this chapter only.",
            "{n} people have no group, and are left out of this chapter only.",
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
        yield _("The other groups’ scores are rounded, so that a hidden group’s scores cannot be worked out.")
