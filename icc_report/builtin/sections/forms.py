"""Build the chapter that compares a scale's forms side by side."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from functools import partial
from itertools import cycle
from typing import TYPE_CHECKING

from icc_report import Analysis, Block, Chapter, Chart, Heading, Paragraph, ScaleAnalysis
from icc_report.builtin.sections.form_tables import FORMS_ACROSS, LONGEST_NAME, comparison_tables, conversion_tables
from icc_report.internal import AbilityAxis
from icc_report.toolkit import (
    _,
    colour,
    information_label,
    information_unit,
    ngettext,
    scale_title,
    short_labels,
)

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# The widths, in letters, of a form's name, of the sample of its line, and of the whole legend.
LONGEST_LABEL, HANDLE_LETTERS, LEGEND_LETTERS = 16, 7, 48
LEGEND_ROW = 0.09  # of the chart's height
DASHES = ["-", (0, (5, 2)), (0, (1, 1.5)), (0, (6, 2, 1, 2))]


def chapter(analysis: Analysis) -> Chapter:
    """Return the chapter on the forms. It is empty if no scale has forms."""
    blocks: list[Block] = []
    for number, scale in enumerate(analysis.scales, 1):
        if scale.forms:
            with analysis.use_language(scale.scale):
                if len(analysis.scales) > 1:
                    blocks.append(Heading(scale_title(scale)))
                blocks += _scale_blocks(scale, number)
    return Chapter("forms", _("The forms"), blocks)


def _scale_blocks(scale: ScaleAnalysis, number: int) -> Iterator[Block]:
    """Yield the tables and charts of one scale's forms."""
    tests = {_("All items"): scale, **scale.forms} if _is_whole_scale_taken(scale) else scale.forms
    yield from comparison_tables(scale, tests)
    yield from _other_people(scale)
    yield from _charts(scale, tests, number)
    if scale.needs_conversion or scale.tests_taken:  # totals on different forms can be compared only as scores
        yield from conversion_tables(scale)


def _is_whole_scale_taken(scale: ScaleAnalysis) -> bool:
    """Return whether people take the whole scale too, so that its forms are short forms of it."""
    is_a_form_itself = any(form.item_count == scale.item_count for form in scale.forms.values())
    is_taken = scale.people if scale.tests_taken else scale.score_table
    return bool(is_taken) and not scale.is_part and not is_a_form_itself


def _charts(scale: ScaleAnalysis, tests: Mapping[str, ScaleAnalysis], number: int) -> Iterator[Chart]:
    """Yield the charts of the forms' information and expected total scores."""

    def chart(name: str, title: str, caption: str, label: str, lines: Mapping[str, object]) -> Chart:
        draw = partial(_draw, AbilityAxis.of(scale), label, lines)
        return Chart(title, draw, caption, half=True, name=f"scale-{number}-forms-{name}", portable=True)

    population = scale.scale.population
    lines = {name: form.information * information_unit(population) for name, form in tests.items()}
    label = information_label(_("Information"), population)
    yield chart(
        "information",
        _("Information"),
        _("The higher a form’s curve, the more precise the form is at that θ."),
        label,
        lines,
    )
    scores = {name: form.expected_score for name, form in tests.items() if form.expected_score is not None}
    if scores:
        caption = _("The total that each form gives at the same θ.")
        yield chart("expected-score", _("Expected score"), caption, _("Total score"), scores)


def _draw(axis: AbilityAxis, label: str, lines: Mapping[str, object], axes: Axes) -> None:
    """Draw a curve for each form, and a line at each cut score."""
    is_crowded = len(lines) > FORMS_ACROSS
    for line, dashes in zip(lines.values(), cycle(DASHES)):
        style = {"color": colour("accent"), "linewidth": 0.7, "alpha": 0.6} if is_crowded else {"linestyle": dashes}
        axes.plot(axis.theta, line, **style)  # type: ignore[arg-type]
    if not is_crowded:
        _legend(axes, list(lines))
    for name, theta in axis.cut_scores.items():
        write = partial(axes.text, transform=axes.get_xaxis_transform(), fontsize=6.5, color=colour("muted"))
        write(theta, 0.03, name[:LONGEST_NAME], rotation=90, ha="right", va="bottom", clip_on=True)
        axes.axvline(theta, color=colour("ink"), linewidth=0.6, linestyle=(0, (1, 2)))
    axis.draw(axes)
    axes.set(ylim=(0, None), ylabel=label)
    axes.locator_params(axis="y", nbins=5, steps=[1, 2, 5, 10])
    axes.grid(axis="y")


def _legend(axes: Axes, names: list[str]) -> None:
    """Add the legend in extra space above the curves, so that it covers none of them."""
    labels = short_labels(names, LONGEST_LABEL)
    across = min(LEGEND_LETTERS // (max(map(len, labels)) + HANDLE_LETTERS), len(labels))
    axes.set_ylim(top=axes.get_ylim()[1] / (1 - LEGEND_ROW * math.ceil(len(labels) / across)))
    spacing = {"handlelength": 2.6, "handletextpad": 0.5, "columnspacing": 1, "labelspacing": 0.3, "borderaxespad": 0.2}
    background = {"frameon": True, "framealpha": 1, "facecolor": colour("paper"), "edgecolor": "none", "borderpad": 0.2}
    axes.legend(axes.lines, labels, loc="upper left", ncols=across, fontsize=7, **spacing, **background)


def _other_people(scale: ScaleAnalysis) -> Iterator[Paragraph]:
    """Yield a note that counts the people who took none of the scale's forms, if there are any."""
    if not scale.observed or not scale.tests_taken or scale.is_part:
        return
    if (others := scale.observed.n - sum(each.people for each in scale.tests_taken)) > 0:
        text = ngettext("{n} person is in none of these forms.", "{n} people are in none of these forms.", others)
        yield Paragraph(text, "note")
