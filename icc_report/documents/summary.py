"""The opening: is the test good?"""

from dataclasses import dataclass

from icc_report.core.blocks import Block, Cell, Link, Paragraph, Table
from icc_report.core.evidence import ENOUGH_TO_JUDGE, Evidence
from icc_report.core.results import Analysis
from icc_report.documents.scale_words import describe_precision, describe_sample, scale_title
from icc_report.support.language import NOTHING, _, brief, decimal, ngettext, percent, sentences

MOST_SCALES_IN_WORDS = 2


@dataclass(frozen=True)
class KeyFigures(Block):
    figures: list[tuple[str, str]]  # each a label and its value

    def plain(self) -> list[Block]:
        labels, values = zip(*self.figures, strict=True)
        return [Table(labels, [values], text_columns=0)]


def summary(analysis: Analysis) -> list[Block]:
    blocks: list[Block] = [
        Paragraph(text, "opening") for text in [*_about_the_scales(analysis), _verdict(analysis)] if text
    ]
    if analysis.calibration.get("sd_assumed"):
        doubt = _(
            "The items’ scores are nearly unrelated, so the spread of ability could not be estimated, and an SD of 1 "
            "is assumed. Rely on the classical figures, and not on the curves."
        )
        blocks.append(Paragraph(doubt, "alert"))
    blocks.append(_key_figures(analysis))
    if len(analysis.scales) > 1:
        if analysis.has_evidence:
            blocks.append(_totals_table(analysis))
        blocks.append(_scales_table(analysis))
    return blocks


def _size(analysis: Analysis) -> str:
    count = len(analysis.everything)
    if count < analysis.bank_size:
        size = _(
            "This report covers {count} of {total} items in the bank.",
            count=f"{count:,}",
            total=f"{analysis.bank_size:,}",
        )
    else:
        size = ngettext("The bank has {n} item.", "The bank has {n} items.", count)
    selection = _("Selected by: {conditions}.", conditions="; ".join(analysis.where)) if analysis.where else ""
    unestimated = len(analysis.unestimated)
    without = ngettext("{n} of them has no parameters.", "{n} of them have no parameters.", unestimated)
    return sentences([size, selection, without if unestimated else ""])


def _about_the_scales(analysis: Analysis) -> list[str]:
    scales = analysis.scales
    if len(scales) == 1:
        (scale,) = scales
        if scale.evidence:
            return [sentences([_size(analysis), describe_sample(scale)]), describe_precision(scale)]
        return [sentences([_size(analysis), describe_precision(scale)])]
    first = sentences([_size(analysis), _("They belong to {n} scales, which are analysed separately.", n=len(scales))])
    if len(scales) > MOST_SCALES_IN_WORDS:
        spread = _(
            "If all of a scale’s items were taken, reliability would range from {low} to {high}.",
            low=decimal(min(scale.reliability for scale in scales)),
            high=decimal(max(scale.reliability for scale in scales)),
        )
        return [sentences([first, spread])]
    paragraphs = [first]
    for scale in scales:
        with analysis.speaking(scale.scale):
            text = sentences([describe_sample(scale), describe_precision(scale)])
            paragraphs.append(_("{name}: {text}", name=scale_title(scale), text=text))
    return paragraphs


def _verdict(analysis: Analysis) -> str:
    if analysis.to_review:
        verdict = ngettext("{n} item needs review.", "{n} items need review.", analysis.to_review)
    else:
        verdict = _("No item needs review.")
    redacted = _("Item content is withheld from this copy.") if analysis.redacted else ""
    return sentences([verdict, _small_sample(analysis), redacted])


def _small_sample(analysis: Analysis) -> str:
    too_few = sum(result.evidence.n < ENOUGH_TO_JUDGE for result in analysis.items if result.evidence)
    if not too_few:
        return ""
    return ngettext(
        "The sample is too small to judge {n} item, with fewer than {enough} responses. Take its figures as hints.",
        "The sample is too small to judge {n} items, each with fewer than {enough} responses. Take their "
        "figures as hints.",
        too_few,
        enough=ENOUGH_TO_JUDGE,
    )


def _key_figures(analysis: Analysis) -> KeyFigures:
    figures = [(_("Items"), f"{len(analysis.everything):,}")]
    evidence = analysis.scales[0].evidence
    if len(analysis.scales) == 1 and evidence and evidence.sd is not None:
        figures = [
            (_("People"), f"{evidence.n:,}"),
            *figures,
            *zip(_classical_head(evidence), _classical(evidence), strict=True),
        ]
    elif len(analysis.scales) == 1:
        (scale,) = analysis.scales
        figures.append((_("Reliability, if all are taken"), decimal(scale.reliability)))
        figures.append((_("Population measured precisely"), percent(scale.precise_share)))
    else:
        figures.append((_("Scales"), f"{len(analysis.scales):,}"))
    return KeyFigures([*figures, (_("To review"), f"{analysis.to_review:,}")])


def _classical_head(evidence: Evidence | None = None) -> list[str]:
    mean = _("Mean, of {maximum}", maximum=brief(evidence.maximum)) if evidence else _("Mean")
    return [mean, _("Median"), _("SD"), _("SEM"), _("Alpha")]


def _classical(evidence: Evidence) -> list[str]:
    median = NOTHING if evidence.median is None else brief(round(evidence.median, 2))
    return [decimal(evidence.mean), median, decimal(evidence.sd), decimal(evidence.sem), decimal(evidence.alpha)]


def _totals_table(analysis: Analysis) -> Table:
    rows: list[list[Cell]] = []
    for scale in analysis.scales:
        if evidence := scale.evidence:
            maximum = NOTHING if evidence.maximum is None else brief(evidence.maximum)
            rows.append([scale_title(scale), evidence.n, maximum, *_classical(evidence)])
    return Table([_("Scale"), _("People"), _("Maximum"), *_classical_head()], rows, _("Total scores"))


def _scales_table(analysis: Analysis) -> Table:
    head = [
        _("Scale"),
        _("Items"),
        _("Reliability, if all are taken"),
        _("Population measured precisely"),
        _("To review"),
    ]
    rows: list[list[Cell]] = [
        [
            Link(scale_title(scale), f"scale-{number}"),
            len(scale.items),
            scale.reliability,
            percent(scale.precise_share),
            scale.to_review,
        ]
        for number, scale in enumerate(analysis.scales, 1)
    ]
    return Table(head, rows)
