"""The chapter that sets a scale's forms side by side."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping
from functools import partial
from itertools import cycle
from typing import TYPE_CHECKING

from icc_report import Analysis, Block, Chapter, Chart, Heading, Paragraph, ScaleAnalysis, Table
from icc_report.builtin.sections.ability_axis import AbilityAxis
from icc_report.builtin.sections.scores import conversion
from icc_report.toolkit import (
    _,
    brief,
    colour,
    decimal,
    information_label,
    information_unit,
    ngettext,
    percent,
    scale_title,
    sentences,
    standard_error,
)

if TYPE_CHECKING:
    from matplotlib.axes import Axes

FORMS_ACROSS = 7  # in one table, and that a chart tells apart
MOST_TABLES = 20
DASHES = ["-", (0, (5, 2)), (0, (1, 1.5)), (0, (6, 2, 1, 2))]
LONGEST_NAME = 20


def chapter(analysis: Analysis) -> Chapter:
    blocks: list[Block] = []
    for number, scale in enumerate(analysis.scales, 1):
        if scale.forms:
            with analysis.speaking(scale.scale):
                title = [scale_title(scale)] if len(analysis.scales) > 1 else []
                blocks += [*map(Heading, title), *_charts(scale, number), *_side_by_side(scale.forms)]
                blocks += _other_people(scale)
                blocks += _each(scale.forms, title)
    if blocks:
        intro = _(
            "A form is a set of items that people really take. Forms can stand in for each other where their curves "
            "are close; where they are not, use each one’s own table."
        )
        blocks.insert(0, Paragraph(intro, "intro"))
    return Chapter("forms", _("The forms"), blocks)


def _charts(scale: ScaleAnalysis, number: int) -> Iterator[Chart]:
    def chart(name: str, title: str, caption: str, label: str, lines: Mapping[str, object]) -> Chart:
        draw = partial(_draw, AbilityAxis.of(scale), label, lines)
        return Chart(title, draw, caption, half=True, name=f"scale-{number}-forms-{name}", portable=True)

    population = scale.scale.population
    lines = {name: form.information * information_unit(population) for name, form in scale.forms.items()}
    label = information_label(_("Information"), population)
    yield chart("information", _("Information"), _("The higher, the more precise the form is there."), label, lines)
    scores = {name: form.expected_score for name, form in scale.forms.items() if form.expected_score is not None}
    if scores:
        caption = _("The total that each form gives at the same θ.")
        yield chart("expected-score", _("Expected score"), caption, _("Total score"), scores)


def _draw(axis: AbilityAxis, label: str, lines: Mapping[str, object], axes: Axes) -> None:
    is_crowded = len(lines) > FORMS_ACROSS
    for line, dashes in zip(lines.values(), cycle(DASHES)):
        style = {"color": colour("accent"), "linewidth": 0.7, "alpha": 0.6} if is_crowded else {"linestyle": dashes}
        axes.plot(axis.theta, line, **style)  # type: ignore[arg-type]
    if not is_crowded:
        axes.legend(axes.lines, [name[:LONGEST_NAME] for name in lines], fontsize=7, handlelength=2.6)
    for name, theta in axis.cut_scores.items():
        write = partial(axes.text, transform=axes.get_xaxis_transform(), fontsize=6.5, color=colour("muted"))
        write(theta, 0.03, name[:LONGEST_NAME], rotation=90, ha="right", va="bottom", clip_on=True)
        axes.axvline(theta, color=colour("ink"), linewidth=0.6, linestyle=(0, (1, 2)))
    axis.draw(axes)
    axes.set(ylim=(0, None), ylabel=label)
    axes.locator_params(axis="y", nbins=5, steps=[1, 2, 5, 10])
    axes.grid(axis="y")


def _side_by_side(forms: Mapping[str, ScaleAnalysis]) -> Iterator[Table]:
    rows = list(_rows(forms))
    for start in range(0, len(forms), FORMS_ACROSS):
        some = slice(start, start + FORMS_ACROSS)
        yield Table([_("Form"), *list(forms)[some]], [[label, *cells[some]] for label, cells in rows])


def _rows(forms: Mapping[str, ScaleAnalysis]) -> Iterator[tuple[str, list[str | int | None]]]:
    every = list(forms.values())
    yield _("Items"), [len(form.in_use) for form in every]
    if any(len(form.counted) < len(form.in_use) for form in every):
        yield _("Scored items"), [len(form.counted) for form in every]
    if any(form.people for form in every):
        yield _("People"), [form.people for form in every]
    yield _("Reliability"), [decimal(form.reliability) for form in every]
    for cut in every[0].scale.cut_scores:
        totals = [brief(form.passing[cut].total) if cut in form.passing else None for form in every]
        yield _("Total for “{cut}”", cut=cut), list(totals)
        errors = [standard_error(form.cuts[cut].standard_error, form.scale.population) for form in every]
        yield _("Standard error at “{cut}”", cut=cut), list(errors)
        accuracies = [percent(form.passing[cut].accuracy) if cut in form.passing else None for form in every]
        yield _("Accuracy at “{cut}”", cut=cut), list(accuracies)
    topics = [Counter(result.item.topic for result in form.in_use) for form in every]
    for topic in dict.fromkeys(name for counts in topics for name in counts if name):
        yield _("Items on {topic}", topic=topic), [counts[topic] for counts in topics]
    if not 1 < len(forms) <= MOST_TABLES:
        return
    ids = {name: {result.item.id for result in form.in_use} for name, form in forms.items()}
    for name, own in ids.items():
        shared = [None if other == name else len(own & theirs) for other, theirs in ids.items()]
        yield _("Items shared with {form}", form=name), list(shared)


def _other_people(scale: ScaleAnalysis) -> Iterator[Paragraph]:
    """Yield a note on the people whom the table of forms leaves out, if people took forms."""
    if not scale.observed or not scale.tests_taken:
        return
    said = []
    if scale.people:
        said.append(
            ngettext("{n} more person took all the items.", "{n} more people took all the items.", scale.people)
        )
    if (others := scale.observed.n - sum(each.people for each in scale.tests_taken)) > 0:
        said.append(ngettext("{n} person is in none of these forms.", "{n} people are in none of these forms.", others))
    if said:
        yield Paragraph(sentences(said), "note")


def _each(forms: Mapping[str, ScaleAnalysis], scale: list[str]) -> Iterator[Block]:
    with_tables = [(name, form) for name, form in forms.items() if form.score_table]
    for name, form in with_tables[:MOST_TABLES]:
        yield from [Heading(" · ".join([*scale, _("Form {name}", name=name)])), *conversion(form, name[:LONGEST_NAME])]
    if len(with_tables) > MOST_TABLES:
        yield Paragraph(_("The other forms’ tables are in the JSON and the workbook."), "note")
