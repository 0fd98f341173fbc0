"""Build the chapter on how many people reached each performance level, such as pass or distinction."""

from collections.abc import Iterator

from icc_report import Analysis, Block, Chapter, Heading, Number, Paragraph, Table
from icc_report.internal import Breakdown, LevelCounts, PassRates, share_of
from icc_report.toolkit import _, ngettext, scale_title, sentences

LEVELS_ACROSS = 5  # with more levels than this, a table has room for the counts but not the shares


def chapter(analysis: Analysis) -> Chapter:
    """Return the chapter on the levels. It is empty unless some people who responded have a level."""
    blocks: list[Block] = []
    for scale in analysis.scales:
        if scale.pass_rates and any(scale.pass_rates.everyone.at_level):
            with analysis.use_language(scale.scale):
                if len(analysis.scales) > 1:
                    blocks.append(Heading(scale_title(scale)))
                blocks += _scale_blocks(scale.pass_rates, has_forms_table=bool(scale.tests_taken))
    if blocks:
        parts = [_("These are counts of the people who took part, not predictions.")]
        if any(scale.pass_rates and not scale.scale.is_by_total for scale in analysis.scales):
            parts.append(
                _("Levels are based on θ, so near a cut score two people with the same total can get different levels.")
            )
        if analysis.where:
            parts.append(_("Levels are based on all of a person’s items, not only on those selected for this report."))
        blocks.insert(0, Paragraph(sentences(parts), "intro"))
    return Chapter("levels", _("Levels reached"), blocks)


def level_names(cuts: tuple[str, ...]) -> list[str]:
    """Return the names of the performance levels, lowest first, such as "below pass", "pass" and "merit"."""
    return [_("below {cut}", cut=cuts[0]), *cuts]


def _scale_blocks(rates: PassRates, has_forms_table: bool) -> Iterator[Block]:
    """Yield one scale's tables: everyone first, then by form and by group."""
    yield _levels_table(rates)
    if missing := _not_counted(rates):
        yield Paragraph(missing, "note")
    breakdowns = [each for each in (rates.by_form, *rates.by_group) if each]
    if rates.by_form and _is_shown_elsewhere(rates.by_form, rates, has_forms_table):
        del breakdowns[0]
    yield from (_breakdown_table(each, rates) for each in breakdowns if each.shown)
    if any(each.others and any(each.others.at_level) for each in breakdowns):
        text = _(
            "A small group has no row of its own. Where its results could be worked out from the other rows, the next "
            "smallest group is counted with it."
        )
        yield Paragraph(text, "note")


def _is_shown_elsewhere(by_form: Breakdown, rates: PassRates, has_forms_table: bool) -> bool:
    """Return whether a table of levels by form would only repeat the table for everyone or the chapter on the forms."""
    if by_form.others:
        return False
    return len(by_form.shown) == 1 or (has_forms_table and len(rates.cuts) == 1 and not rates.everyone.no_level)


def _share(count: int, of: int) -> Number:
    return Number(share_of(count, of), count / of)


def _levels_table(rates: PassRates) -> Table:
    """Return the table of levels. The highest level is first, so that the cumulative columns grow downwards."""
    counts, n = rates.everyone, rates.everyone.n
    has_several = len(rates.cuts) > 1
    rows: list[list[str | int | Number]] = []
    for name, count, cut in zip(level_names(rates.cuts), counts.at_level, (None, *rates.cuts), strict=True):
        passed = None if cut is None else rates.reached(cut).passed
        or_higher: list[str | int | Number] = ["", ""] if passed is None else [passed, _share(passed, n)]
        rows.insert(0, [name, count, _share(count, n), *or_higher])
    if counts.no_level:
        rows.append([_("No level"), counts.no_level, _share(counts.no_level, n), "", ""])
    rows.append([_("All who sat"), n, _share(n, n), "", ""])
    head = [_("Level"), _("People"), _("Share"), _("At or above"), _("Share at or above")]
    width = len(head) if has_several else 3
    return Table(head[:width], [row[:width] for row in rows])


def _not_counted(rates: PassRates) -> str:
    """Return sentences on the people who could not be given a level, and on the file's rows that were left out."""
    parts = []
    if rates.everyone.no_level:
        parts.append(
            _(
                "People get no level if their answers are incomplete or not yet marked, or if it is not known what "
                "their blanks mean. Run icc-report score for the details."
            )
        )
    if rates.not_sat:
        parts.append(
            ngettext(
                "{n} more row of the file is left out, such as that of someone who was absent.",
                "{n} more rows of the file are left out, such as those of people who were absent.",
                rates.not_sat,
            )
        )
    return sentences(parts)


def _breakdown_table(breakdown: Breakdown, rates: PassRates) -> Table:
    """Return the table of levels by form, or by the groups of one column."""
    names = level_names(rates.cuts)
    has_no_level = bool(rates.everyone.no_level)

    def row(name: str, counts: LevelCounts) -> list[str | int]:
        cells = [*reversed(counts.at_level), *([counts.no_level] if has_no_level else [])]
        if len(names) > LEVELS_ACROSS:
            return [name, counts.n, *cells]
        return [name, counts.n, *(f"{count:,}\xa0({share_of(count, counts.n)})" for count in cells)]

    rows = [row(each.name or _("All items"), each) for each in breakdown.shown]
    if breakdown.others:
        rows.append(row(_("All others"), breakdown.others))
    head = [breakdown.column or _("Form"), _("People"), *reversed(names), *([_("No level")] if has_no_level else [])]
    return Table(head, rows, _("By {column}", column=breakdown.column) if breakdown.column else _("By form"))
