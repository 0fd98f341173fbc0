"""What is the same for all of a report's items, and so is said once and left off their cards and rows."""

from collections.abc import Sequence

from icc_report.core.blocks import Block, Paragraph
from icc_report.core.evidence import ItemEvidence
from icc_report.core.item_results import TRAITS, ItemAnalysis
from icc_report.core.plugins.hooks import Statistic
from icc_report.core.results import Analysis
from icc_report.support.language import _, brief, decimal, rounded, sentences


def is_assumed(result: ItemAnalysis, name: str) -> bool:
    """Whether our verdict of that name is about the model, and not about the item."""
    trait = getattr(result.traits, name) if name in TRAITS else None
    return bool(trait and trait.assumed and name in result.verdicts and result.verdicts[name].number is None)


def has_one_model(results: Sequence[ItemAnalysis]) -> bool:
    return len(results) > 1 and len({result.item.model for result in results}) == 1


def statistics_for(place: str, results: Sequence[ItemAnalysis]) -> list[Statistic]:
    evidence = [result.observed for result in results if result.observed]
    idle = set()
    if all(map(_is_right_or_wrong, evidence)):
        idle.add("mean")
    if len(evidence) > 1 and len({each.n for each in evidence}) == 1:
        idle.add("n")
    statistics = results[0].wording.statistics if results else ()
    return [each for each in statistics if place in each.places and each.name not in idle]


def for_one_item(statistics: Sequence[Statistic], evidence: ItemEvidence | None) -> list[Statistic]:
    idle = "mean" if evidence and _is_right_or_wrong(evidence) else "percent_correct"
    return [each for each in statistics if each.name != idle]


def _is_right_or_wrong(evidence: ItemEvidence) -> bool:
    """Its mean and its percentage correct are then one figure."""
    return evidence.percent_correct is not None and evidence.maximum == 1 and not evidence.frequencies


def said_once(analysis: Analysis) -> list[Block]:
    """What a reader of the cards needs to know first."""
    said = [_("“Weaker” and “stronger” examinees are one SD below and above the population’s mean.")]
    for name in TRAITS:
        assumed = [result for result in analysis.items if is_assumed(result, name)]
        said += dict.fromkeys(result.verdicts[name].text for result in assumed)
    said.append(_discrimination_and_a(analysis))
    if any(result.item.se for result in analysis.items):
        said.append(_("Standard errors stand in brackets."))
    return [Paragraph(sentences(said), "note")]


def _discrimination_and_a(analysis: Analysis) -> str:
    """Return why discrimination is not the parameter a, if the scaling constant or the population makes them differ."""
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
