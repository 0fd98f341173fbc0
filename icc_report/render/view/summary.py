"""The opening: is the test good, and which items need attention?"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from icc_report.analysis.results import Analysis, ScaleAnalysis
from icc_report.bank.types import Population
from icc_report.hooks import Flag
from icc_report.irt.grid import CHART_REACH
from icc_report.language import _, decimal, listing, ngettext, percent, sentences
from icc_report.render.view import numbers
from icc_report.render.view.card import Card
from icc_report.render.view.evidence import sample_sentences, small_sample
from icc_report.render.view.table import Table

NEARLY_ALL = 0.8
FEWEST_TO_SHARE = 5
MOST_SCALES_IN_WORDS = 2


class Attention(NamedTuple):
    shared: list[str]  # sentences about flags that nearly all items have
    review: list[tuple[Card, list[Flag]]]  # worst first
    notes: list[tuple[Flag, list[Card]]]  # one flag of each kind, and the items that have it
    accepted: list[tuple[Card, Flag]]


def attention(analysis: Analysis, cards: Mapping[str, Card]) -> Attention:
    flagged = [cards[result.item.id] for result in analysis.flagged]
    by_code: dict[tuple[str, str], tuple[Flag, list[Card]]] = {}  # with the level, which may differ by item
    for card in flagged:
        for flag in card.result.open_flags:
            by_code.setdefault((flag.code, flag.level), (flag, []))[1].append(card)
    enough = max(FEWEST_TO_SHARE, NEARLY_ALL * len(cards))
    shared = {code: found for code, found in by_code.items() if len(found[1]) >= enough}
    own = [
        (card, [f for f in card.result.open_flags if f.level == "review" and (f.code, f.level) not in shared])
        for card in flagged
    ]
    return Attention(
        shared=[
            _(
                "{count} of the {total} items are flagged “{title}”. When nearly all items share a flag, look first at "
                "the whole bank: its scaling constant, population and direction of scoring.",
                count=f"{len(holders):,}",
                total=f"{len(cards):,}",
                title=flag.title,
            )
            for flag, holders in shared.values()
        ],
        review=[(card, flags) for card, flags in own if flags],
        notes=[found for code, found in by_code.items() if found[0].level == "note" and code not in shared],
        accepted=[(card, flag) for card in flagged for flag in card.flags if flag.accepted is not None],
    )


def scale_title(scale: ScaleAnalysis) -> str:
    return scale.scale.name or _("Items with no scale")


def precise_share(scale: ScaleAnalysis) -> float:
    below = scale.scale.population.share_below
    return sum(below(high) - below(low) for low, high in scale.precise)


def _assumed_population(scale: ScaleAnalysis) -> str:
    """Estimated slopes set the scale's unit. With fixed ones, the population's SD must be estimated instead."""
    slopes = [result.traits.discrimination for result in scale.items]
    if scale.scale.population != Population() or not all(slope and slope.assumed for slope in slopes):
        return ""
    return _("That assumes a population with mean 0 and SD 1, which a Rasch fit seldom finds.")


def precision(scale: ScaleAnalysis) -> str:
    """Reliability, and where the scale is precise and where it is thin."""
    population = scale.scale.population
    reliability = ngettext(
        "If its {n} item were taken, reliability would be {value}.",
        "If all {n} items were taken, reliability would be {value}.",
        len(scale.items),
        value=decimal(scale.reliability),
    )
    reliability = sentences([reliability, _assumed_population(scale)])
    if not scale.peak.information:
        return sentences([reliability, _("The items give no information about ability.")])
    best = _(
        "It is best near θ = {theta}, with a standard error of {error}.",
        theta=population.show(scale.peak.theta),
        error=numbers.error(scale.peak.standard_error, population),
    )
    if not scale.precise:
        return sentences([reliability, _("Measurement is thin at every level of ability."), best])
    reach = CHART_REACH * population.sd
    low, high = scale.precise[0][0], scale.precise[-1][1]
    thin = [_("below θ = {theta}", theta=population.show(low))] * (low > population.mean - reach)
    gaps = zip(scale.precise, scale.precise[1:], strict=False)
    thin += [
        _("from θ = {low} to {high}", low=population.show(left[1]), high=population.show(right[0]))
        for left, right in gaps
    ]
    thin += [_("above θ = {theta}", theta=population.show(high))] * (high < population.mean + reach)
    share = percent(precise_share(scale))
    if not thin:
        return sentences([reliability, _("Measurement is precise at every level of ability charted here."), best])
    where = _(
        "Measurement is precise for {share} of the population, and thin {where}.", share=share, where=listing(thin)
    )
    return sentences([reliability, where, best])


def opening(analysis: Analysis) -> list[str]:
    count, scales = len(analysis.items), analysis.scales
    if count < analysis.bank_size:
        size = _(
            "This report covers {count} of {total} items in the bank.",
            count=f"{count:,}",
            total=f"{analysis.bank_size:,}",
        )
    else:
        size = ngettext("The bank has {n} item.", "The bank has {n} items.", count)
    selection = _("Selected by: {conditions}.", conditions="; ".join(analysis.where)) if analysis.where else ""
    redacted = _("Item content is withheld from this copy.") if analysis.redacted else ""
    review = sum(result.needs_review for result in analysis.items)
    verdict = (
        ngettext("{n} item needs review.", "{n} items need review.", review) if review else _("No item needs review.")
    )
    closing = sentences([verdict, small_sample(analysis), redacted])
    if len(scales) == 1:
        return [
            sentences([size, selection, precision(scales[0])]),
            *filter(None, [sample_sentences(scales[0])]),
            closing,
        ]
    apart = _("They belong to {n} scales, which are analysed separately.", n=len(scales))
    if len(scales) > MOST_SCALES_IN_WORDS:
        spread = _(
            "If all of a scale’s items were taken, reliability would range from {low} to {high}.",
            low=decimal(min(scale.reliability for scale in scales)),
            high=decimal(max(scale.reliability for scale in scales)),
        )
        return [sentences([size, selection, apart, spread]), closing]
    paragraphs = [sentences([size, selection, apart])]
    for scale in scales:
        with analysis.speaking(scale.scale):
            paragraphs.append(_("{name}: {text}", name=scale_title(scale), text=precision(scale)))
    return [*paragraphs, closing]


def key_figures(analysis: Analysis) -> list[tuple[str, str]]:
    figures = [(_("Items"), f"{len(analysis.items):,}")]
    if len(analysis.scales) == 1:
        (scale,) = analysis.scales
        figures.append((_("Reliability, if all are taken"), decimal(scale.reliability)))
        figures.append((_("Population measured precisely"), percent(precise_share(scale))))
    else:
        figures.append((_("Scales"), f"{len(analysis.scales):,}"))
    return [*figures, (_("To review"), f"{sum(result.needs_review for result in analysis.items):,}")]


def scales_table(scales: Sequence[ScaleAnalysis], anchors: Sequence[str]) -> Table:
    head = [
        _("Scale"),
        _("Items"),
        _("Reliability, if all are taken"),
        _("Population measured precisely"),
        _("To review"),
    ]
    rows = [
        [
            scale_title(scale),
            f"{len(scale.items):,}",
            decimal(scale.reliability),
            percent(precise_share(scale)),
            f"{sum(result.needs_review for result in scale.items):,}",
        ]
        for scale in scales
    ]
    return Table("", head, rows, links=anchors)
