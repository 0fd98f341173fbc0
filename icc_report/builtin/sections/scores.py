"""Build the chapter that converts totals to scores, and says how well each cut score classifies people."""

from collections.abc import Iterator, Sequence

from icc_report import Analysis, Block, Chapter, Heading, Paragraph, ScaleAnalysis, Table
from icc_report.internal import Units
from icc_report.toolkit import ScoreRow, _, brief, decimal, rounded, scale_title, some_of


def chapter(analysis: Analysis) -> Chapter:
    """Return the chapter with the conversion tables. It is empty if no scale needs one."""
    blocks: list[Block] = []
    for scale in analysis.scales:
        if scale.score_table and scale.needs_conversion:
            with analysis.use_language(scale.scale):
                if len(analysis.scales) > 1:
                    blocks.append(Heading(scale_title(scale)))
                blocks += [*cut_sentences(scale), *cautions([scale]), _table(scale)]
    if blocks:
        intro = _(
            "For someone who was given every item, each total gives a score, with its standard error. The percentile "
            "is the share of the population with a lower total, plus half of the share with the same total."
        )
        blocks.insert(0, Paragraph(intro, "intro"))
    return Chapter("scores", _("From totals to scores"), blocks)


def opening(analysis: Analysis) -> str:
    """Return the summary's sentence on the cut score, if there is one scale with one cut score.

    With several scales or cut scores, return "". The report then describes the cut scores only in its chapters.
    """
    scale = analysis.scales[0]
    if len(analysis.scales) > 1 or len(scale.cuts) != 1:
        return ""
    (name,) = scale.cuts
    indices = scale.classification(name)
    if indices is None:
        return ""
    accuracy = int(rounded(100 * indices[0], 0))
    totals = {each.test.passing[name].total for each in scale.tests_taken} or {scale.passing[name].total}
    if len(totals) > 1:
        return _(
            "The total that reaches “{name}” depends on the form. About {accuracy} people in 100 end up on the side "
            "of this cut score where they truly belong.",
            name=name,
            accuracy=accuracy,
        )
    return _(
        "A total of {total} reaches “{name}”. About {accuracy} people in 100 end up on the side of this cut score "
        "where they truly belong.",
        name=name,
        total=brief(totals.pop()),
        accuracy=accuracy,
    )


def cautions(tests: Sequence[ScaleAnalysis]) -> Iterator[Paragraph]:
    """Yield the warnings that a reader needs before using the conversion tables of a scale or of its forms."""
    slopes = {result.item.id: result.traits.discrimination for test in tests for result in test.counted}
    if opposed := [name for name, slope in slopes.items() if slope and slope.value < 0]:
        text = _(
            "A higher score on {items} goes with a lower θ, so a higher total need not be better. Put that right "
            "before you use this table.",
            items=some_of(opposed),
        )
        yield Paragraph(text, "alert")
    if any(map(_has_a_row_across_a_cut, tests)):
        text = _(
            "The total needed for a level is the expected total of someone exactly at the cut score. The table’s θ is "
            "pulled towards the mean, so near a cut score a row’s θ can be on the other side from its total."
        )
        yield Paragraph(text, "note")


def _has_a_row_across_a_cut(test: ScaleAnalysis) -> bool:
    """Return whether, in some row of the conversion table, only one of the total and θ reaches a cut score.

    The result is false if the table shows reported scores, because those are adjusted to agree with the total.
    """
    return test.scale.reported is None and any(
        (row.total >= passing.total) != (row.theta >= test.scale.cut_scores[name])
        for name, passing in test.passing.items()
        for row in test.score_table
    )


def cut_sentences(scale: ScaleAnalysis) -> Iterator[Paragraph]:
    """Yield a sentence on each cut score's total, and on how well that classifies people."""
    units = Units(scale.scale)
    for name, passing in scale.passing.items():
        text = _(
            "The cut score “{name}” ({score}) needs a total of {total}. Of 100 people, about {accuracy} end up on the "
            "side where they truly belong, and {consistency} would get the same result from a second set of similar "
            "items.",
            name=name,
            total=brief(passing.total),
            score=f"{units.name} = {units.at(scale.scale.cut_scores[name])}",
            accuracy=int(rounded(100 * passing.accuracy, 0)),
            consistency=int(rounded(100 * passing.consistency, 0)),
        )
        yield Paragraph(text)


def _table(scale: ScaleAnalysis) -> Table:
    head = [_("Total"), Units(scale.scale).name, _("Standard error"), _("Percentile")]
    rows: list[list[str]] = [_row(row, scale) for row in scale.score_table]
    if scale.passing:
        head.append(_("Reaches"))
        rows = [[*cells, _level(row, scale)] for cells, row in zip(rows, scale.score_table, strict=True)]
    return Table(head, rows, text_columns=0, halves=True)


def _level(row: ScoreRow, scale: ScaleAnalysis) -> str:
    """Return the name of the highest cut score that a row's total reaches, or "" if it reaches none."""
    reached = {name for name, passing in scale.passing.items() if row.total >= passing.total}
    return next((name for name in reversed(scale.scale.rising_cuts) if name in reached), "")


def _row(row: ScoreRow, scale: ScaleAnalysis) -> list[str]:
    units = Units(scale.scale)
    if row.percentile < 1:
        rank = "<1"
    elif row.percentile > 99:
        rank = ">99"
    else:
        rank = decimal(row.percentile, 0)
    return [brief(rounded(row.total)), units.show(score_of(row)), units.error(row.se), rank]


def score_of(row: ScoreRow) -> float:
    """Return a total's reported score, or its θ if the scale reports none."""
    return row.theta if row.reported is None else row.reported
