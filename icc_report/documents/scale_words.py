"""Sentences about one scale, which the opening and the scale's own chapter share."""

from itertools import pairwise

from icc_report.core.grid import CHART_REACH
from icc_report.core.items import Population
from icc_report.core.printing import standard_error
from icc_report.core.results import ScaleAnalysis
from icc_report.support.language import _, brief, decimal, listing, ngettext, percent, sentences


def scale_title(scale: ScaleAnalysis) -> str:
    return scale.scale.name or _("Items with no scale")


def describe_precision(scale: ScaleAnalysis) -> str:
    """Reliability, and where the scale is precise and where it is thin."""
    reliability = ngettext(
        "If its {n} item were taken, reliability would be {value}.",
        "If all {n} items were taken, reliability would be {value}.",
        len(scale.items),
        value=decimal(scale.reliability),
    )
    if not scale.peak.information:
        return sentences([reliability, _("The items give no information about ability.")])
    population = scale.scale.population
    best = _(
        "It is best near θ = {theta}, with a standard error of {error}.",
        theta=population.show(scale.peak.theta),
        error=standard_error(scale.peak.standard_error, population),
    )
    return sentences([reliability, _assumed_population(scale), _where_precise(scale), best])


def _assumed_population(scale: ScaleAnalysis) -> str:
    """Estimated slopes set the scale's unit. With fixed ones, the population's SD must be estimated instead."""
    slopes = [result.traits.discrimination for result in scale.items]
    if scale.scale.population != Population() or not all(slope and slope.assumed for slope in slopes):
        return ""
    return _("That assumes a population with mean 0 and SD 1, which a Rasch fit seldom finds.")


def _where_precise(scale: ScaleAnalysis) -> str:
    if not scale.precise:
        return _("Measurement is thin at every level of ability.")
    population = scale.scale.population
    reach = CHART_REACH * population.sd
    lowest, highest = scale.precise[0][0], scale.precise[-1][1]
    thin = []
    if lowest > population.mean - reach:
        thin.append(_("below θ = {theta}", theta=population.show(lowest)))
    for (_start, end), (start, _end) in pairwise(scale.precise):
        thin.append(_("from θ = {low} to {high}", low=population.show(end), high=population.show(start)))
    if highest < population.mean + reach:
        thin.append(_("above θ = {theta}", theta=population.show(highest)))
    if not thin:
        return _("Measurement is precise at every level of ability charted here.")
    return _(
        "Measurement is precise for {share} of the population, and thin {where}.",
        share=percent(scale.precise_share),
        where=listing(thin),
    )


def describe_sample(scale: ScaleAnalysis) -> str:
    """The classical figures, and then where the people are on θ."""
    evidence, population = scale.evidence, scale.scale.population
    if evidence is None:
        return ""
    said = [ngettext("Responses come from {n} person.", "Responses come from {n} people.", evidence.n)]
    if evidence.sd is not None:
        said.append(
            _(
                "Their total score, out of {maximum}, has a mean of {mean}, a median of {median} and an SD of {sd}.",
                maximum=brief(evidence.maximum),
                mean=decimal(evidence.mean),
                median=brief(round(evidence.median, 2)),
                sd=decimal(evidence.sd),
            )
        )
    if evidence.alpha is not None:
        said.append(_("Alpha is {value}, over {count} items.", value=decimal(evidence.alpha), count=evidence.items))
    if evidence.sem is not None:
        said.append(_("The standard error of a person’s total (SEM) is {value}.", value=decimal(evidence.sem)))
    if evidence.sd is not None and evidence.complete < evidence.n:
        said.append(_("These rest on the {count} who were given every item.", count=f"{evidence.complete:,}"))
    mean, sd = population.show(evidence.theta_mean), population.show(evidence.theta_sd)
    said.append(_("On θ, their estimated mean is {mean} and their SD {sd}.", mean=mean, sd=sd))
    return sentences(said)
