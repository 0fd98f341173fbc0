"""Build the summary: what to do first, what the test is good enough for, and where it is weak."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

from icc_report.core.blocks import Block, Cell, Link, Paragraph, Table, Text
from icc_report.core.decisions import OUTCOMES
from icc_report.core.evidence import ENOUGH_TO_JUDGE, ScaleEvidence
from icc_report.core.items import DRAFT
from icc_report.core.responses.data import NO_COLUMN
from icc_report.core.results import Analysis
from icc_report.core.scale_results import ScaleAnalysis
from icc_report.documents.cards.card import item_link
from icc_report.documents.link_words import how_it_was_linked
from icc_report.documents.report.pass_rates import what_was_regraded, who_passed
from icc_report.documents.report.reliability import Reliability
from icc_report.documents.report.scale_words import describe_quality, describe_weakness, scale_title
from icc_report.documents.report.statuses import what_counts
from icc_report.documents.report.suspects import suspects_of
from icc_report.documents.spans import filled
from icc_report.support.language import MINUS, NO_VALUE_DASH, _, brief, decimal, ngettext, rounded, sentences


@dataclass(frozen=True)
class KeyFigures(Block):
    """The block that shows a row of large numbers, each with its label."""

    figures: list[tuple[str, str]]  # each a label and its value

    def plain(self) -> list[Block]:
        labels, values = zip(*self.figures, strict=True)
        return [Table(labels, [values], text_columns=0)]


def summary(analysis: Analysis) -> list[Block]:
    """Return the blocks of the summary."""
    scales = tuple(scale for scale in analysis.scales if not scale.is_retired)
    more: list[str]
    if not scales:
        verdict, more = _("These items are not in use, so there are no figures for a test."), []
    elif len(scales) == 1:
        verdict, more = describe_quality(scales[0]), [describe_weakness(scales[0]), *_section_openings(analysis)]
    else:
        verdict, more = _across_the_scales(scales), _section_openings(analysis)
    results = sentences([who_passed(analysis), what_was_regraded(analysis)])
    blocks: list[Block] = [
        Paragraph(text, "opening")
        for text in [_first_step(analysis), _decided(analysis), results, verdict, sentences(more)]
        if text
    ]
    blocks.append(_key_figures(analysis, scales))
    if caveats := sentences([_selection(analysis), *_caveats(analysis)]):
        blocks.append(Paragraph(caveats, "intro"))
    if len(scales) > 1:
        blocks.append(_scales_table(analysis))
        if analysis.has_evidence:
            blocks.append(_totals_table(analysis))
    return blocks


def _section_openings(analysis: Analysis) -> list[str]:
    """Return the sentences that the sections add to the summary."""
    openings = []
    for section in analysis.registry.sections.values():
        if section.opening:
            with analysis.registry.blame(section):
                openings.append(sentences([section.opening(analysis)]))
    return openings


def _across_the_scales(scales: tuple[ScaleAnalysis, ...]) -> str:
    """Return the sentences on the reliabilities of several scales."""
    lowest, *_middle, highest = sorted(scales, key=lambda scale: Reliability.of(scale).value)
    low, high = (decimal(Reliability.of(scale).value) for scale in (lowest, highest))
    if Reliability.of(lowest).is_negative:
        return _(
            "The items form {n} scales, which are analysed separately. The totals of {weakest} cannot be relied on: "
            "high scores on some of its items go with low scores on others.",
            n=len(scales),
            weakest=scale_title(lowest),
        )
    if low == high:
        return _(
            "The items form {n} scales, which are analysed separately. Each has a reliability of {value}.",
            n=len(scales),
            value=low,
        )
    return _(
        "The items form {n} scales, which are analysed separately. Reliability runs from {low}, for {weakest}, to "
        "{high}, for {strongest}. The table says what each is good enough for.",
        n=len(scales),
        low=low,
        high=high,
        weakest=scale_title(lowest),
        strongest=scale_title(highest),
    )


def _decided(analysis: Analysis) -> Text:
    """Return the sentence on how many items were accepted, rejected and so on, or "" if no decisions were given."""
    if not analysis.is_reviewed:
        return ""
    text = _(
        "{decisions}: {accept} to accept, {revise} to revise, {reject} to reject, {disputed} disputed and {none} "
        "undecided.",
        decisions="{decisions}",
        **{outcome: f"{analysis.outcomes[outcome]:,}" for outcome in OUTCOMES},
    )
    return filled(text, decisions=Link(_("Decisions"), "decisions"))


def _first_step(analysis: Analysis) -> Text:
    """Return the sentences that say how many items need review, and where to start."""
    if not analysis.to_review:
        return _("No item needs review.") if analysis.scales and not analysis.outcomes["disputed"] else ""
    if (miskeys := sum(flag.level == "review" for _result, flag in suspects_of(analysis))) > 1:
        text = sentences(
            [
                _("{n} items need review.", n=f"{analysis.to_review:,}"),
                _("All of them probably have a wrong key.")
                if miskeys == analysis.to_review
                else _("Of these, {n} probably have a wrong key.", n=f"{miskeys:,}"),
                _("Start at the top of {list}.", list="{list}"),
            ]
        )
        return filled(text, list=Link(_("the list of possible miskeys"), "miskeys"))
    worst = analysis.all_flagged[0]
    flag = worst.findings[0].flag
    start = ngettext(
        "{n} item needs review: {item} ({finding}). {advice}",
        "{n} items need review. Start with {item} ({finding}). {advice}",
        analysis.to_review,
        item="{item}",
        finding="{finding}",
        advice="{advice}",
    )
    return filled(start, item=item_link(worst.item.id), finding=flag.title, advice=flag.advice)


def _selection(analysis: Analysis) -> str:
    """Return the sentences that say which items the report covers, if it does not cover them all."""
    count, parts = len(analysis.everything), []
    if count < analysis.bank_size:
        covers = _("This report covers {count} of {total} items.", count=f"{count:,}", total=f"{analysis.bank_size:,}")
        parts.append(covers)
    if analysis.where:
        parts.append(_("Selected by: {conditions}.", conditions="; ".join(analysis.where)))
    if analysis.undecided_left_out:
        parts.append(
            ngettext(
                "{n} undecided item is left out.", "{n} undecided items are left out.", analysis.undecided_left_out
            )
        )
    if analysis.has_wider_evidence:
        parts.append(_("Reliability and total scores are based on all the items."))
    return sentences(parts)


def _caveats(analysis: Analysis) -> list[str]:
    """Return sentences on what limits the report, such as unchecked items or a small sample."""
    parts = [*how_it_was_linked(analysis), *what_counts(analysis)]
    if unchecked := analysis.data.noted(NO_COLUMN).count if analysis.data else 0:
        parts.append(
            ngettext(
                "{n} item has no column in the responses, and was not checked.",
                "{n} items have no column in the responses, and were not checked.",
                unchecked,
            )
        )
    if unestimated := sum(not result.item.is_draft for result in analysis.unestimated):
        parts.append(
            ngettext(
                "No curve could be estimated for {n} item.", "No curve could be estimated for {n} items.", unestimated
            )
        )
    if any(result.observed and result.observed.n < ENOUGH_TO_JUDGE for result in analysis.items):
        parts.append(
            _(
                "The sample is small: with fewer than {enough} responses to an item, its figures are only hints, and "
                "a fault may be missed.",
                enough=ENOUGH_TO_JUDGE,
            )
        )
    if analysis.redacted:
        parts.append(_("Item content is withheld from this copy."))
    return parts


def _key_figures(analysis: Analysis, scales: tuple[ScaleAnalysis, ...]) -> KeyFigures:
    """Return the row of large numbers in the summary.

    It counts the people, the items and the items to review. With one scale, it also has the statistics of the total
    score and the reliability.
    """
    counts = Counter(result.item.status if result.item.is_out_of_use else "" for result in analysis.everything)
    names = {"": _("Items"), DRAFT: _("Drafts"), "retired": _("Retired")}
    figures = [(name, f"{counts[status]:,}") for status, name in names.items() if counts[status]]
    if analysis.data:
        figures.insert(0, (_("People"), f"{analysis.data.people:,}"))
    if len(scales) > 1:
        figures.append((_("Scales"), f"{len(scales):,}"))
    elif scales:
        scale = scales[0]
        reliability = Reliability.of(scale)
        if scale.observed and scale.observed.sd is not None:
            figures += zip(_classical_head(scale.observed), _classical(scale.observed), strict=True)
            if not reliability.is_alpha and scale.observed.alpha is not None:
                figures.append((_("Alpha"), decimal(scale.observed.alpha)))
        figures.append((reliability.title, decimal(reliability.value)))
    return KeyFigures([*figures, (_("To review"), f"{analysis.to_review:,}")])


def _classical_head(evidence: ScaleEvidence | None = None) -> list[str]:
    """Return the headings for `_classical`. With `evidence`, the first gives the maximum, as in "Mean, of 40"."""
    mean = _("Mean, of {maximum}", maximum=_total(evidence.maximum or 0, evidence, brief)) if evidence else _("Mean")
    return [mean, _("Median"), _("SD"), _("SEM")]


def _classical(evidence: ScaleEvidence) -> list[str]:
    """Return the mean, median, SD and SEM of the total score, as text."""
    median = _total(evidence.median, evidence, lambda value: brief(rounded(value)))
    return [_total(evidence.mean, evidence), median, _total(evidence.sd, evidence), _total(evidence.sem, evidence)]


def _total(value: float | None, evidence: ScaleEvidence, show: Callable[[float], str] = decimal) -> str:
    """Return a statistic of the total score as text. It is a whole number if the maximum is 1,000 or more."""
    if value is None:
        return NO_VALUE_DASH
    return f"{rounded(value, 0):z,.0f}".replace("-", MINUS) if (evidence.maximum or 0) >= 1000 else show(value)


def _totals_table(analysis: Analysis) -> Table:
    """Return the table of each scale's total-score statistics."""
    head = [_("Scale"), _("People with every item"), _("Maximum"), *_classical_head(), _("Alpha")]
    rows: list[list[Cell]] = []
    for scale in analysis.scales:
        if evidence := scale.observed:
            maximum = _total(evidence.maximum, evidence, brief)
            rows.append(
                [scale_title(scale), evidence.complete, maximum, *_classical(evidence), decimal(evidence.alpha)]
            )
    if all(Reliability.of(scale).is_alpha for scale in analysis.scales):  # the table of scales has it
        head, rows = head[:-1], [row[:-1] for row in rows]
    return Table(head, rows, _("Total scores"))


def _scales_table(analysis: Analysis) -> Table:
    """Return the table of each scale's reliability, and what it is good enough for."""
    rows: list[list[Cell]] = []
    for number, scale in enumerate(analysis.scales, 1):
        if scale.is_retired:
            continue
        with analysis.use_language(scale.scale):
            reliability, link = Reliability.of(scale), Link(scale_title(scale), f"scale-{number}")
            rows.append([link, _(reliability.band.use), reliability.value, scale.item_count, scale.to_review])
    head = [_("Scale"), _("Good enough for"), _("Reliability"), _("Items"), _("To review")]
    return Table(head, rows, text_columns=2)
