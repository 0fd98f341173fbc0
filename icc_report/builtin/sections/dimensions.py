"""Report whether each scale measures one thing: a sentence in the summary, and a chapter if something is found."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from icc_report import Analysis, Block, Chapter, Chart, Link, Paragraph, ScaleAnalysis, Strong, Table
from icc_report.toolkit import (
    ENOUGH_TO_JUDGE,
    Dimensions,
    _,
    colour,
    decimal,
    item_link,
    ngettext,
    scale_title,
    sentences,
    some_of,
)

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MOST_PAIRS = 10


def _has_second_dimension(scale: ScaleAnalysis) -> bool:
    """Return whether the scale's items show a second dimension."""
    return bool(scale.observed and scale.observed.dimensions and scale.observed.dimensions.sides)


def _can_tell(scale: ScaleAnalysis) -> bool:
    """Return whether the responses can say if the scale has one dimension.

    A small sample can show a second dimension, but cannot rule one out.
    """
    evidence = scale.observed
    return _has_second_dimension(scale) or bool(evidence and evidence.dimensions and evidence.n >= ENOUGH_TO_JUDGE)


def opening(analysis: Analysis) -> str:
    """Return the summary's sentence on dimensions, or "" if there are no responses."""
    scales = [scale for scale in analysis.scales if scale.observed]
    if len(analysis.scales) == 1:
        return _verdict(scales[0]) if scales else ""
    if split := [scale_title(scale) for scale in scales if _has_second_dimension(scale)]:
        return ngettext(
            "{scales} seems to measure more than one thing.",
            "{scales} each seem to measure more than one thing.",
            len(split),
            scales=some_of(split),
        )
    if scales and all(map(_can_tell, scales)):
        return _("Each scale seems to measure one thing.")
    return _("No scale shows a second dimension, though not all could be judged.") if scales else ""


def _verdict(scale: ScaleAnalysis) -> str:
    """Return the sentence that says whether one scale measures one thing."""
    if _has_second_dimension(scale):
        return _("The items seem to measure more than one thing.")
    if _can_tell(scale):
        return _("The items seem to measure one thing.")
    if scale.observed and scale.observed.is_very_long:
        return _("There are too many items to check whether they measure one thing.")
    return _("These responses cannot show whether the items measure one thing.")


def chapter(analysis: Analysis) -> Chapter:
    """Return the chapter on second dimensions and locally dependent pairs. It is empty if neither was found."""
    paragraphs: list[Block] = []
    scree_plots: list[Block] = []
    for number, scale in enumerate(analysis.scales, 1):
        if scale.observed and (found := scale.observed.dimensions) and found.sides:
            with analysis.use_language(scale.scale):
                text = sentences([_verdict(scale), *_reasons(found)])
            paragraphs.append(
                Paragraph([Strong(scale_title(scale)), " · ", text] if len(analysis.scales) > 1 else text)
            )
            scree_plots.append(_chart(analysis, number, found))
    title = _("Does it measure one thing?") if paragraphs else _("Items that overlap")
    return Chapter("dimensions", title, [*paragraphs, *scree_plots, *_pairs_table(analysis)])


def charts(analysis: Analysis) -> list[Chart]:
    """Return the chart of each scale's eigenvalues, whether or not the report shows it."""
    return [
        _chart(analysis, number, scale.observed.dimensions)
        for number, scale in enumerate(analysis.scales, 1)
        if scale.observed and scale.observed.dimensions
    ]


def _chart(analysis: Analysis, number: int, found: Dimensions) -> Chart:
    """Return the scree plot of the scale with this number, counted from 1."""
    title = scale_title(analysis.scales[number - 1]) if len(analysis.scales) > 1 else _("Eigenvalues")
    caption = _(
        "The eigenvalues of the items’ correlations. With one dimension they stay near the dashed line, which is "
        "simulated from the items’ curves."
    )
    return Chart(title, _scree_drawing(found), caption, half=True, name=f"scale-{number}-scree", portable=True)


def _reasons(found: Dimensions) -> Iterator[str]:
    """Yield sentences that name the items at each end of the second dimension, give advice, and give its eigenvalue."""
    if len(found.sides) == 2:
        first, second = map(some_of, found.sides)
        yield _("One set of items is {first}; the other is {second}.", first=first, second=second)
    else:
        yield _("{items} stand apart from the others.", items=some_of(found.sides[0]))
    yield _("If the two sets differ in content, consider a separate score for each.")
    yield _(
        "The second eigenvalue is {value}, where one dimension would give about {expected}.",
        value=decimal(found.observed[1]),
        expected=decimal(found.expected[1]),
    )


def _pairs_table(analysis: Analysis) -> Iterator[Block]:
    """Yield the table of the most strongly dependent pairs of items, if there are any."""
    pairs = [pair for scale in analysis.scales if scale.observed for pair in scale.observed.dependent_pairs]
    pairs.sort(key=lambda pair: -pair.adjusted)

    def linked(name: str) -> str | Link:
        return item_link(name) if name in analysis else name

    if pairs:
        rows = [[*map(linked, pair.items), pair.q3, pair.adjusted] for pair in pairs[:MOST_PAIRS]]
        head = [_("Item"), _("Paired with"), _("Yen’s Q3"), _("Adjusted")]
        caption = _("Pairs that overlap")
        if len(pairs) > MOST_PAIRS:
            caption = _("The {shown} strongest of {n} pairs that overlap", shown=MOST_PAIRS, n=f"{len(pairs):,}")
        yield Table(head, rows, caption, text_columns=2)


def _scree_drawing(found: Dimensions) -> partial[None]:
    """Return a function that draws the scree plot, with its labels already translated."""
    return partial(
        _draw,
        found=found,
        observed_label=_("Observed"),
        expected_label=_("One dimension"),
        x_label=_("Dimension"),
        y_label=_("Eigenvalue"),
    )


def _draw(axes: Axes, found: Dimensions, observed_label: str, expected_label: str, x_label: str, y_label: str) -> None:
    numbers = range(1, len(found.observed) + 1)
    axes.plot(numbers, found.observed, "o-", color=colour("accent"), markersize=4, label=observed_label)
    axes.plot(numbers, found.expected, "--", color=colour("series-2"), linewidth=1.1, label=expected_label)
    if found.sides:
        axes.plot(2, found.observed[1], "^", color=colour("review"), markersize=7)
    axes.set(xticks=numbers, xlabel=x_label, ylabel=y_label, ylim=(0, None))
    axes.locator_params(axis="y", nbins=5, steps=[1, 2, 5, 10])
    axes.grid(axis="y")
    axes.legend()
