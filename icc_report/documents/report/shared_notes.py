"""Find what is the same for all of a report's items, so that it is said once and left off their cards and rows."""

from collections.abc import Sequence

from icc_report.core.blocks import Block, Paragraph
from icc_report.core.evidence import ItemEvidence
from icc_report.core.item_results import TRAITS, ItemAnalysis
from icc_report.core.plugins.hooks import Statistic
from icc_report.core.results import Analysis
from icc_report.support.language import _, brief, decimal, rounded, sentences


def is_assumed(result: ItemAnalysis, name: str) -> bool:
    """Return whether the verdict `name` is about a value that the model fixes, such as a Rasch item's slope."""
    trait = getattr(result.traits, name) if name in TRAITS else None
    return bool(trait and trait.assumed and name in result.verdicts and result.verdicts[name].number is None)


def has_one_model(results: Sequence[ItemAnalysis]) -> bool:
    """Return whether there are several items and they all have the same model."""
    return len(results) > 1 and len({result.item.model for result in results}) == 1


def statistics_for(shown_in: str, results: Sequence[ItemAnalysis]) -> list[Statistic]:
    """Return the statistics that are shown in one part of the report, such as "card" or "index".

    The mean is left out if all the items are right-or-wrong, and n is left out if it is the same for all.
    """
    evidence = [result.observed for result in results if result.observed]
    redundant = set()
    if all(map(_is_right_or_wrong, evidence)):
        redundant.add("mean")
    if len(evidence) > 1 and len({each.n for each in evidence}) == 1:
        redundant.add("n")
    statistics = results[0].wording.statistics if results else ()
    return [each for each in statistics if shown_in in each.places and each.name not in redundant]


def statistics_for_item(statistics: Sequence[Statistic], evidence: ItemEvidence | None) -> list[Statistic]:
    """Return the statistics for one card: the percentage correct for a right-or-wrong item, and otherwise the mean."""
    redundant = "mean" if evidence and _is_right_or_wrong(evidence) else "percent_correct"
    return [each for each in statistics if each.name != redundant]


def _is_right_or_wrong(evidence: ItemEvidence) -> bool:
    """Return whether an item is marked 0 or 1, so that its mean and its percentage correct say the same."""
    return evidence.percent_correct is not None and evidence.maximum == 1 and not evidence.frequencies


def note_above_cards(analysis: Analysis) -> list[Block]:
    """Return the paragraph above the cards, which explains once what would otherwise be repeated on every card."""
    parts = [_("“Weaker” and “stronger” examinees are one SD below and above the population’s mean.")]
    for name in TRAITS:
        assumed = [result for result in analysis.items if is_assumed(result, name)]
        parts += dict.fromkeys(result.verdicts[name].text for result in assumed)
    parts.append(_discrimination_and_a(analysis))
    if any(result.item.se for result in analysis.items):
        parts.append(_("Standard errors are in brackets."))
    return [Paragraph(sentences(parts), "note")]


def _discrimination_and_a(analysis: Analysis) -> str:
    """Return a sentence on why discrimination differs from the parameter a, or "" if they are equal."""
    scales = [each.scale for each in analysis.scales if any("a" in result.item.parameters for result in each.items)]
    factors = {decimal(scale.D * scale.population.sd) for scale in scales}
    if factors <= {decimal(1)}:
        return ""
    if len(factors) > 1:
        return _("Discrimination is not the parameter a: for a logistic model, it is a × D × the population’s SD.")
    return _(
        "Discrimination is not the parameter a: for a logistic model, it is a × {factor}, as D is {D} and the "
        "population’s SD is {sd}.",
        factor=brief(rounded(scales[0].D * scales[0].population.sd, 3)),
        D=brief(scales[0].D),
        sd=brief(rounded(scales[0].population.sd, 3)),
    )
