"""Whether each scale measures one thing: a sentence in the summary, and a chapter if something is found."""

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


def _is_split(scale: ScaleAnalysis) -> bool:
    return bool(scale.observed and scale.observed.dimensions and scale.observed.dimensions.sides)


def _can_tell(scale: ScaleAnalysis) -> bool:
    """A small sample can show a second dimension, but cannot rule one out."""
    evidence = scale.observed
    return _is_split(scale) or bool(evidence and evidence.dimensions and evidence.n >= ENOUGH_TO_JUDGE)


def opening(analysis: Analysis) -> str:
    scales = [scale for scale in analysis.scales if scale.observed]
    if len(analysis.scales) == 1:
        return _verdict(scales[0]) if scales else ""
    if split := [scale_title(scale) for scale in scales if _is_split(scale)]:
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
    if _is_split(scale):
        return _("The items seem to measure more than one thing.")
    if _can_tell(scale):
        return _("The items seem to measure one thing.")
    if scale.observed and scale.observed.is_very_long:
        return _("The items are too many to check whether they measure one thing.")
    return _("These responses cannot show whether the items measure one thing.")


def chapter(analysis: Analysis) -> Chapter:
    words: list[Block] = []
    drawn: list[Block] = []
    for number, scale in enumerate(analysis.scales, 1):
        if scale.observed and (found := scale.observed.dimensions) and found.sides:
            with analysis.speaking(scale.scale):
                text = sentences([_verdict(scale), *_reasons(found)])
            words.append(Paragraph([Strong(scale_title(scale)), " · ", text] if len(analysis.scales) > 1 else text))
            drawn.append(_chart(analysis, number, found))
    title = _("Does it measure one thing?") if words else _("Items that overlap")
    return Chapter("dimensions", title, [*words, *drawn, *_pairs(analysis)])


def charts(analysis: Analysis) -> list[Chart]:
    """Return the chart of each scale's eigenvalues, whether or not the report shows it."""
    return [
        _chart(analysis, number, scale.observed.dimensions)
        for number, scale in enumerate(analysis.scales, 1)
        if scale.observed and scale.observed.dimensions
    ]


def _chart(analysis: Analysis, number: int, found: Dimensions) -> Chart:
    title = scale_title(analysis.scales[number - 1]) if len(analysis.scales) > 1 else _("Eigenvalues")
    caption = _(
        "The eigenvalues of the items’ correlations. With one dimension they stay near the dashed line, which is "
        "simulated from the items’ curves."
    )
    return Chart(title, _scree_drawing(found), caption, half=True, name=f"scale-{number}-scree", portable=True)


def _reasons(found: Dimensions) -> Iterator[str]:
    if len(found.sides) == 2:
        first, second = map(some_of, found.sides)
        yield _("On one side are {first}; on the other, {second}.", first=first, second=second)
    else:
        yield _("{items} stand apart from the others.", items=some_of(found.sides[0]))
    yield _("If the two sides differ in content, consider a score for each.")
    yield _(
        "The second eigenvalue is {value}, where one dimension would give about {expected}.",
        value=decimal(found.observed[1]),
        expected=decimal(found.expected[1]),
    )


def _pairs(analysis: Analysis) -> Iterator[Block]:
    pairs = [pair for scale in analysis.scales if scale.observed for pair in scale.observed.dependent_pairs]
    pairs.sort(key=lambda pair: -pair.adjusted)

    def linked(name: str) -> str | Link:
        return item_link(name) if name in analysis else name

    if pairs:
        rows = [[*map(linked, pair.items), pair.q3, pair.adjusted] for pair in pairs[:MOST_PAIRS]]
        head = [_("Item"), _("With"), _("Yen’s Q3"), _("Adjusted")]
        caption = _("Pairs that overlap")
        if len(pairs) > MOST_PAIRS:
            caption = _("The {shown} strongest of {n} pairs that overlap", shown=MOST_PAIRS, n=f"{len(pairs):,}")
        yield Table(head, rows, caption, text_columns=2)


def _scree_drawing(found: Dimensions) -> partial[None]:
    return partial(
        _draw,
        found=found,
        observed_label=_("Observed"),
        expected_label=_("One dimension"),
        x_label=_("Dimension"),
        y_label=_("Eigenvalue"),
    )


def _draw(axes: Axes, found: Dimensions, observed_label: str, expected_label: str, x_label: str, y_label: str) -> None:
    places = range(1, len(found.observed) + 1)
    axes.plot(places, found.observed, "o-", color=colour("accent"), markersize=4, label=observed_label)
    axes.plot(places, found.expected, "--", color=colour("series-2"), linewidth=1.1, label=expected_label)
    if found.sides:
        axes.plot(2, found.observed[1], "^", color=colour("review"), markersize=7)
    axes.set(xticks=places, xlabel=x_label, ylabel=y_label, ylim=(0, None))
    axes.locator_params(axis="y", nbins=5, steps=[1, 2, 5, 10])
    axes.grid(axis="y")
    axes.legend()
