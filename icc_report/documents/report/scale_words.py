"""Write the sentences about one scale, for the summary and for the chapter on the scales."""

import numpy as np

from icc_report.analysis.measure import PRECISE_RELIABILITY
from icc_report.core.grid import CHART_REACH
from icc_report.core.item_results import Z_95
from icc_report.core.scale_results import ScaleAnalysis
from icc_report.core.scales import Population
from icc_report.documents.report.reliability import Reliability
from icc_report.documents.report.units import Units
from icc_report.irt.precision import local_reliability
from icc_report.support.language import _, brief, decimal, listing, sentences

ENDS = 1.5  # SDs from the mean. The people beyond this, about 7% at each end, are "the weakest" and "the strongest"
FEW_OPPOSED = 0.05  # up to this share, items that correlate negatively with the rest hardly change the reliability
FAR_LESS = 0.6  # as a share of the highest information within ENDS SDs of the mean


def scale_title(scale: ScaleAnalysis) -> str:
    """Return a scale's name, or "Items with no scale" if it has none."""
    return scale.scale.name or _("Items with no scale")


def describe_quality(scale: ScaleAnalysis) -> str:
    """Return sentences that give a scale's reliability and say what it is good enough for."""
    reliability = Reliability.of(scale)
    parts = [reliability.sentence(len(scale.counted))]
    if reliability.is_negative:
        return sentences([*parts, _despite_falling_curves(scale)])
    opposed = sum(bool(result.observed and result.observed.opposed) for result in scale.in_use)
    if opposed > FEW_OPPOSED * len(scale.in_use):
        return sentences([*parts, _("That means little while some items go in the opposite direction to the others.")])
    parts.append(_(reliability.band.verdict))
    if reliability.is_alpha and scale.observed and scale.observed.sem:
        margin = brief(float(f"{Z_95 * scale.observed.sem:.2g}"))
        parts.append(_("Allow a margin of about ±{margin} around each total.", margin=margin))
    if not reliability.is_observed:
        parts.append(_assumed_population(scale))
    return sentences(parts)


def _despite_falling_curves(scale: ScaleAnalysis) -> str:
    """Return the sentence that gives the reliability of θ, for a scale whose alpha is negative.

    Return "" unless an item that correlates negatively with the others has a negative slope, so that θ allows for it.
    """
    slopes = [each.traits.discrimination for each in scale.in_use if each.observed and each.observed.opposed]
    if not (scale.observed and scale.observed.reliability and any(slope and slope.value < 0 for slope in slopes)):
        return ""
    return _(
        "Scores from the curves (θ) allow for the items whose curves fall, and have a reliability of {value}.",
        value=decimal(scale.observed.reliability),
    )


def _assumed_population(scale: ScaleAnalysis) -> str:
    """Return a caution if the slopes are fixed and the population is the default one, and otherwise "".

    If slopes are estimated, they set the scale's unit. If they are fixed, the population's SD must be estimated
    instead, and it is seldom 1.
    """
    slopes = [result.traits.discrimination for result in scale.in_use]
    if scale.scale.population != Population() or not all(slope and slope.assumed for slope in slopes):
        return ""
    return _("The figure assumes a population with mean 0 and SD 1, but in a Rasch fit the SD is seldom 1.")


def describe_weakness(scale: ScaleAnalysis) -> str:
    """Return a sentence that says which levels of ability a scale measures least well.

    Measurement counts as weak at a θ if it is not precise there, and the information is under 60% of the highest
    information within 1.5 SDs of the mean.
    """
    if not scale.peak.information:
        return _("The items give no information about ability.")
    people = (
        Population(scale.observed.theta_mean, scale.observed.theta_sd) if scale.observed else scale.scale.population
    )
    information = np.interp(np.linspace(people.theta(-ENDS), people.theta(ENDS), 31), scale.theta, scale.information)
    is_weak = (information < FAR_LESS * information.max()) & (
        local_reliability(information, people.sd) < PRECISE_RELIABILITY
    )
    ends = information[[0, -1]]
    if is_weak[0] and is_weak[-1] and ends.min() > FAR_LESS * ends.max():
        return _("The items measure average examinees best, and the weakest and the strongest less well.")
    if is_weak[0] and ends[0] <= ends[1]:
        return _("The items measure the weakest examinees least well: easier items would help most.")
    if is_weak[-1]:
        return _("The items measure the strongest examinees least well: harder items would help most.")
    if is_weak.any():
        return _("The items measure average examinees least well: items of medium difficulty would help most.")
    return _("No level of ability is measured much worse than the others.")


def describe_precision(scale: ScaleAnalysis) -> str:
    """Return sentences that say where a scale's standard error is smallest, and where measurement is precise."""
    if not scale.peak.information:
        return ""
    population, units = scale.scale.population, Units(scale.scale)
    best = _(
        "The standard error of {units} is smallest near {score}, where it is {error}.",
        units=units.name,
        score=units.at(scale.peak.theta),
        error=units.error(scale.peak.standard_error),
    )
    if not scale.precise:
        return best
    lowest, highest = population.theta(-CHART_REACH), population.theta(CHART_REACH)
    within = [(max(low, lowest), min(high, highest)) for low, high in scale.precise if low < highest and high > lowest]
    ends = [(units.at(low), units.at(high)) for low, high in within]
    ranges = [_("from {low} to {high}", low=low, high=high) for low, high in ends if low != high]
    return sentences([best, _("Measurement is precise {where}.", where=listing(ranges)) if ranges else ""])


def describe_sample(scale: ScaleAnalysis) -> str:
    """Return sentences that say which people a scale's statistics cover, and how their θ compares with the population.

    The comparison is left out if the scale was calibrated on these people. Without responses, the result is "".
    """
    evidence, population = scale.observed, scale.scale.population
    if evidence is None:
        return ""
    parts = []
    if evidence.sd is not None and evidence.complete < evidence.n:
        parts.append(
            _(
                "Figures for the total score cover only the {count} people, out of {n}, who were given every item.",
                count=f"{evidence.complete:,}",
                n=f"{evidence.n:,}",
            )
        )
    if not evidence.calibrated:
        parts.append(
            _(
                "These people’s θ has a mean of {mean} and an SD of {sd}, where the bank’s population has {own_mean} "
                "and {own_sd}.",
                mean=population.show(evidence.theta_mean),
                sd=population.show(evidence.theta_sd),
                own_mean=brief(population.mean),
                own_sd=brief(population.sd),
            )
        )
    return sentences(parts)
