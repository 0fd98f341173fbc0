"""Show the history of a bank's items over its sittings, as a panel on each card and as a chapter."""

from collections.abc import Callable, Iterator, Sequence

from icc_report.core.blocks import Block, Cell, Heading, Link, Number, Paragraph, Strong, Table
from icc_report.core.grid import CHART, GRID, Array
from icc_report.core.history import ItemUse, SittingSummary
from icc_report.core.item_results import ItemResult
from icc_report.core.results import Analysis
from icc_report.core.scale_results import ScaleAnalysis
from icc_report.core.scales import FIXED_ANCHORS
from icc_report.documents.cards.panels import Panel, with_a_legend
from icc_report.documents.report.scale_words import scale_title
from icc_report.support.language import NO_VALUE_DASH, _, decimal, ngettext, percent, sentences, some_of

MOST_CURVES = 5  # on a card
EVERY_NTH_POINT = 3
SITTINGS_IN_A_TABLE = 8
DRIFT_MARKER = "▲"


def history_panel(result: ItemResult) -> Panel | None:
    """Return the panel with the table of an item's sittings, or None if the item has no history.

    The panel has a chart too, if the item has had more than one curve.
    """
    if not result.history:
        return None
    population = result.scale.population
    curves = {sitting: curve[::EVERY_NTH_POINT].tolist() for sitting, curve in _new_curves(result)}
    theta = population.theta(GRID[CHART][::EVERY_NTH_POINT]).tolist()
    return Panel(
        "history",
        caption=_("Its curve in each sitting"),
        alt=_("The expected score on item {id} in each sitting.", id=result.item.id),
        theta=theta,
        lines=with_a_legend(curves, theta, population) if len(curves) > 1 else [],
        table=history_table(result),
    )


def _new_curves(result: ItemResult) -> list[tuple[str, Array]]:
    """Return the name and the curve of the latest sittings in which the item's parameters changed."""
    found, last = [], None
    for use in result.history:
        if use.curve is not None and use.parameters != last:
            found.append((use.sitting, use.curve))
            last = use.parameters
    return found[-MOST_CURVES:]


def history_table(result: ItemResult) -> Table:
    """Return the table of an item's sittings, with the number of people, the mean and the difficulty in each."""
    rows = [
        [use.sitting, NO_VALUE_DASH if use.n is None else f"{use.n:,}", _mean(use, result), _difficulty(use, result)]
        for use in result.history
    ]
    return Table([_("Sitting"), "n", _("Mean"), _("Difficulty")], rows)


def _mean(use: ItemUse, result: ItemResult) -> str:
    """Return an item's mean in one sitting: as a percentage of the maximum in a test, and as a number in a survey."""
    if use.mean is None:
        return NO_VALUE_DASH
    return decimal(use.mean) if use.share is None or result.scale.kind == "survey" else percent(use.share)


def _difficulty(use: ItemUse, result: ItemResult) -> str:
    """Return an item's difficulty in one sitting as text, with ▲ if it drifted, or a remark if it was edited later."""
    value = result.scale.population.show(use.difficulty) if use.on_scale else _("own scale")
    if use.drifted:
        return f"{DRIFT_MARKER}\xa0{value}"
    if use.edited:
        remark = _("(other key)") if "key" in use.edited else _("(edited since)")
        return f"{remark} {value}"
    return value


def history(analysis: Analysis, link_to: Callable[[str], Link]) -> list[Block]:
    """Return the blocks of the chapter. `link_to` gives the link to an item's card."""
    blocks: list[Block] = []
    for scale in analysis.scales:
        used = [(link_to(result.item.id), result) for result in scale.everything if result.history]
        if not used:
            continue
        if len(analysis.scales) > 1:
            blocks.append(Heading(scale_title(scale)))
        with analysis.use_language(scale.scale):
            blocks += [*_about_the_sittings(scale), *_items_by_sitting(scale, used)]
    return blocks


def _about_the_sittings(scale: ScaleAnalysis) -> Iterator[Block]:
    """Yield the table of a scale's sittings, and notes on those that are on another scale or have unlisted items."""
    show = scale.scale.population.show
    rows: list[list[Cell]] = []
    for each in scale.sittings:
        mean, sd = (each.population.mean, each.population.sd) if each.on_scale else (None, None)
        rows.append(
            [each.sitting, _scale_of(each), each.people, each.items, Number(show(mean), mean), Number(show(sd), sd)]
        )
    yield Table([_("Sitting"), _("Scale"), _("People"), _("Items"), _("Mean θ"), _("SD")], rows, text_columns=2)
    if apart := [each.sitting for each in scale.sittings if not each.on_scale]:
        text = _(
            "Not known to be on the bank’s scale: {sittings}. Their curves are neither used nor compared. To change "
            "that, link them to this bank, or calibrate them with it as the anchor.",
            sittings=some_of(apart),
        )
        yield Paragraph(text, "note")
    if incomplete := [f"{each.sitting} ({each.left_out:,})" for each in scale.sittings if each.left_out]:
        yield Paragraph(
            _(
                "These sittings have items that the bank does not list, which are left out: {sittings}.",
                sittings=some_of(incomplete),
            ),
            "note",
        )


def _scale_of(sitting: SittingSummary) -> str:
    """Return the words that say which scale a sitting is on, and how it was put there."""
    if not sitting.on_scale:
        return _("Its own")
    if sitting.linked is None:
        return _("The bank’s")
    if sitting.linked.method == FIXED_ANCHORS:
        return ngettext("The bank’s, by {n} fixed anchor", "The bank’s, by {n} fixed anchors", sitting.linked.anchors)
    return ngettext("The bank’s, linked by {n} anchor", "The bank’s, linked by {n} anchors", sitting.linked.anchors)


def _items_by_sitting(scale: ScaleAnalysis, used: Sequence[tuple[Link, ItemResult]]) -> Iterator[Block]:
    """Yield the tables of each item's mean score in each sitting, after an introduction."""
    parts = [_("Each cell is an item’s mean score in a sitting. That depends on the people, as well as on the item.")]
    if any(use.drifted for _link, result in used for use in result.history):
        parts.append(
            _(
                "{marker} shows drift: the item’s curve has changed, even allowing for who answered it.",
                marker=DRIFT_MARKER,
            )
        )
    elif any(sum(use.on_scale for use in result.history) > 1 for _link, result in used):
        parts.append(_("No drift was found among the sittings that are on the bank’s scale."))
    yield Paragraph(sentences(parts))
    names = [each.sitting for each in scale.sittings]
    for start in range(0, len(names), SITTINGS_IN_A_TABLE):
        shown = names[start : start + SITTINGS_IN_A_TABLE]
        rows = [[link, *cells] for link, result in used if any(cells := _cells(result, shown))]
        yield Table([_("Item"), *shown], rows, halves=len(shown) <= SITTINGS_IN_A_TABLE // 2)


def _cells(result: ItemResult, sittings: Sequence[str]) -> list[Cell]:
    cells: dict[str, Cell] = {}
    for use in result.history:
        mean = _("used") if use.mean is None else _mean(use, result)
        cells[use.sitting] = Strong(f"{DRIFT_MARKER}\xa0{mean}") if use.drifted else mean
    return [cells.get(name, "") for name in sittings]
