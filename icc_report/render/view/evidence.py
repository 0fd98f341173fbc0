"""The evidence from responses, in words and tables."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from icc_report.analysis.results import ENOUGH_TO_JUDGE, OMITTED, OTHER, Analysis, ItemAnalysis, ScaleAnalysis
from icc_report.language import _, decimal, ngettext, percent, sentences
from icc_report.render.charts.evidence_marks import OptionLine, observed_marks, option_lines
from icc_report.render.view.table import Table

if TYPE_CHECKING:
    from icc_report.responses.evidence import ItemEvidence

POOLED = (OMITTED, OTHER)


class EvidenceView(NamedTuple):
    figures: list[str]
    marks: list[str]  # a path of points and intervals for each curve that is drawn
    options: Table | None
    lines: list[OptionLine]
    alt: str


def evidence_view(result: ItemAnalysis) -> EvidenceView | None:
    if (evidence := result.evidence) is None:
        return None
    rows = [
        [
            _(o.label) if o.label in POOLED else o.label + "\xa0✓" * o.is_key,
            f"{o.n:,}",
            percent(o.share),
            decimal(o.rest),
        ]
        for o in evidence.options
    ]
    drawn = [option for option in evidence.options if option.label not in POOLED and option.n]
    return EvidenceView(
        figures=[figure.replace(" = ", "\xa0=\xa0") for figure in _figures(evidence)],
        marks=observed_marks(evidence.points, result.scale.population),
        options=Table("", [_("Option"), "n", _("Share"), _("Correlation with rest")], rows) if rows else None,
        lines=option_lines(drawn, evidence.points, result.scale.population),
        alt=_("The share who chose each option of item {id}, by ability.", id=result.item.id),
    )


def _figures(evidence: "ItemEvidence") -> Iterator[str]:
    yield f"n = {evidence.n:,}"
    if evidence.mean is not None:
        yield _("mean score {value}", value=decimal(evidence.mean))
        yield _("item-rest correlation {value}", value=decimal(evidence.item_rest))
    yield f"RMSD = {decimal(evidence.rmsd, 3)}"
    if test := evidence.s_x2:
        chance = "p\xa0<\xa00.001" if test.p < 0.001 else f"p = {decimal(test.p, 3)}"
        yield f"S\u2011X²({test.df}) = {decimal(test.value, 1)}, {chance}"


def sample_sentences(scale: ScaleAnalysis) -> str:
    if (evidence := scale.evidence) is None:
        return ""
    population = scale.scale.population
    who = ngettext(
        "Responses come from {n} person, with an estimated mean θ of {mean} and SD of {sd}.",
        "Responses come from {n} people, with an estimated mean θ of {mean} and SD of {sd}.",
        evidence.n,
        mean=population.show(evidence.mean),
        sd=population.show(evidence.sd),
    )
    alpha = _("Alpha is {value}, over {count} items.", value=decimal(evidence.alpha), count=evidence.items)
    among = _("It rests on the {count} who were given them all.", count=format(evidence.complete, ","))
    return sentences([who, *([] if evidence.alpha is None else [alpha, among * (evidence.complete < evidence.n)])])


def small_sample(analysis: Analysis) -> str:
    counts = [result.evidence.n for result in analysis.items if result.evidence]
    thin = sum(count < ENOUGH_TO_JUDGE for count in counts)
    if not thin:
        return ""
    return ngettext(
        "The sample is too small to judge {n} item, with fewer than {enough} responses. Take its figures as hints.",
        "The sample is too small to judge {n} items, each with fewer than {enough} responses. Take their "
        "figures as hints.",
        thin,
        enough=ENOUGH_TO_JUDGE,
    )


def evidence_method() -> list[str]:
    return [
        _(
            "The sample’s mean and SD are estimated with the item parameters fixed. The points on a card are "
            "up to eight groups of people, placed by the other items, with 95% intervals. RMSD is the root mean "
            "square gap between the groups’ observed and expected shares, less what chance would give."
        ),
        _(
            "The rest score is the total of the other items, and S-X² tests fit by total score. Where some people were "
            "not given some items, θ from the other items serves as the rest score, and fit is tested on the groups."
        ),
    ]
