"""Build each scale's table of parameters, standard errors and fit, in a form that can go straight into a paper."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, TypeVar

from icc_report.analysis.scores.tables import LONGEST_TEST
from icc_report.core import printing
from icc_report.core.blocks import Block, Cell, Number, Paragraph, Table
from icc_report.core.evidence import ENOUGH_TO_JUDGE, ChiSquare, ItemEvidence
from icc_report.core.item_results import ItemAnalysis
from icc_report.core.results import Analysis
from icc_report.core.scale_results import ScaleAnalysis
from icc_report.documents.cards.card import model_name
from icc_report.documents.report.scale_words import scale_title
from icc_report.documents.report.statuses import status_word
from icc_report.support.language import N_, _, brief, decimal, listing, sentences

MOST_ACROSS = 6  # the most columns of parameters. With more, an item's thresholds or steps share one cell
SMALLEST_P = 0.001
SINGULARS = {"thresholds": N_("Threshold"), "steps": N_("Step")}

Value = TypeVar("Value")


class _Column(NamedTuple):
    """One column of the table, with the function that gives an item's cell."""

    title: str
    cell: Callable[[ItemAnalysis], Cell]


def parameter_tables(analysis: Analysis, in_full: bool) -> list[Block]:
    """Return a table and its note for each scale.

    A scale with more than LONGEST_TEST items gets no table. Unless `in_full` is true, neither does a scale that was
    calibrated on this report's responses from fewer than ENOUGH_TO_JUDGE people.
    """
    blocks: list[Block] = []
    for scale in analysis.scales:
        is_a_small_class = scale.observed and scale.observed.calibrated and scale.observed.n < ENOUGH_TO_JUDGE
        if len(scale.items) <= LONGEST_TEST and (in_full or not is_a_small_class):
            with analysis.use_language(scale.scale):
                caption = _("Item parameters and fit") if scale.observed else _("Item parameters")
                if len(analysis.scales) > 1:
                    caption = _("{name}: {text}", name=scale_title(scale), text=caption)
                blocks += [_table(scale.items, caption), Paragraph(_note(scale, analysis), "note")]
    return blocks


def _table(results: Sequence[ItemAnalysis], caption: str) -> Table:
    names = [_Column(_("Item"), lambda result: printing.published_name(result.item))]
    if len({result.item.model for result in results}) > 1:
        names.append(_Column(_("Model"), model_name))
    if not all(result.item.is_scored for result in results):
        names.append(_Column(_("Status"), lambda result: status_word(result.item)))
    fit = [column for column in _fit_columns(results) if any(column.cell(result) is not None for result in results)]
    columns = [*names, *_parameter_columns(results), *fit]
    rows = [[column.cell(result) for column in columns] for result in results]
    return Table([column.title for column in columns], rows, caption, text_columns=len(names))


def _parameter_columns(results: Sequence[ItemAnalysis]) -> Iterator[_Column]:
    """Yield a column for each parameter. Thresholds or steps get a column each, if there is room."""
    lengths: dict[str, int] = {}  # 0 for a single number
    for result in results:
        for name, value in result.item.parameters.items():
            lengths[name] = max(lengths.get(name, 0), len(value) if isinstance(value, tuple) else 0)
    is_spread = sum(length or 1 for length in lengths.values()) <= MOST_ACROSS
    for name, length in sorted(lengths.items(), key=lambda entry: entry[1] > 0):
        if length and is_spread:
            for index in range(length):
                title = f"{_(SINGULARS.get(name, name))}\xa0{index + 1}"
                yield _parameter_column(title, name, slice(index, index + 1))
        else:
            yield _parameter_column(_(name), name, slice(None))


def _parameter_column(title: str, name: str, part: slice) -> _Column:
    def cell(result: ItemAnalysis) -> Cell:
        estimates = printing.estimates(result.item, name, result.scale.population)
        return ", ".join(estimates[part]) or None

    return _Column(title, cell)


def _fit_columns(results: Sequence[ItemAnalysis]) -> list[_Column]:
    """Return the columns on item fit, with a column for n first if the items have different numbers of responses."""
    by_totals = _has_s_x2(results)

    def test(evidence: ItemEvidence) -> ChiSquare | None:
        return evidence.s_x2 if by_totals else evidence.group_x2

    columns = [
        _column("S\u2011X²" if by_totals else "χ²", test, lambda fit: decimal(fit.value, 1)),
        _column("df", test, lambda fit: fit.df),
        _column("p", test, _p),
        _column("RMSD", lambda evidence: evidence.rmsd, lambda value: decimal(value, 3)),
        _column(_("Infit"), lambda evidence: evidence.infit, float),
        _column(_("Outfit"), lambda evidence: evidence.outfit, float),
    ]
    if len({result.observed.n for result in results if result.observed}) > 1:
        columns.insert(0, _column("n", lambda evidence: evidence.n, int))
    return columns


def _column(title: str, statistic: Callable[[ItemEvidence], Value | None], show: Callable[[Value], Cell]) -> _Column:
    """Return the column of one statistic. The cell is empty for an item that has no value for the statistic."""

    def cell(result: ItemAnalysis) -> Cell:
        value = statistic(result.observed) if result.observed else None
        return None if value is None else show(value)

    return _Column(title, cell)


def _has_s_x2(results: Sequence[ItemAnalysis]) -> bool:
    return any(result.observed and result.observed.s_x2 for result in results)


def _p(fit: ChiSquare) -> Number:
    return Number(f"<{SMALLEST_P}" if fit.p < SMALLEST_P else decimal(fit.p, 3), fit.p)


def _note(scale: ScaleAnalysis, analysis: Analysis) -> str:
    """Return the note under the table, which names the model, the estimation and the fit statistics."""
    results, population = scale.items, scale.scale.population
    models = dict.fromkeys(model_name(result) for result in results)
    parts = [
        _(
            "{models}, with D = {D}; θ has mean {mean} and SD {sd}.",
            models=listing(list(models)),
            D=brief(scale.scale.D),
            mean=brief(population.mean),
            sd=brief(population.sd),
        )
    ]
    if "log_likelihood" in analysis.calibration:
        with_priors = analysis.calibration.get("priors") or analysis.calibration.get("shrunk")
        parts.append(
            _("Estimated by marginal maximum likelihood, with priors.")
            if with_priors
            else _("Estimated by marginal maximum likelihood.")
        )
    if any(result.item.reverse for result in results):
        parts.append(_("(R) indicates a reversed item."))
    if any(result.item.se for result in results):
        parts.append(_("Standard errors are in brackets."))
    if scale.observed:
        parts.append(_("N = {people}.", people=f"{scale.observed.n:,}"))
        if _has_s_x2(results):
            parts.append(_("S\u2011X² is Orlando and Thissen’s test of item fit."))
        else:
            parts.append(_("χ² tests item fit on groups of people with similar θ."))
        parts.append(
            _("p is not adjusted for the number of items. RMSD is the gap between observed and fitted curves.")
        )
    return sentences(parts)
