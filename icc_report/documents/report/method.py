"""Build the chapter "Method": the models, the population and the cut-offs that this report uses."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from importlib.metadata import version
from itertools import pairwise

from icc_report.analysis.measure import PRECISE_RELIABILITY
from icc_report.analysis.scores.tables import MOST_TOTALS
from icc_report.core.blocks import Block, Formula, Paragraph, Table, Topic
from icc_report.core.plugins.hooks import Cutoffs, Model
from icc_report.core.results import Analysis
from icc_report.core.scale_results import ScaleAnalysis
from icc_report.documents.cards.card import model_name
from icc_report.documents.report.flag_rules import flag_rules, with_limits
from icc_report.documents.report.glossary import Glossary
from icc_report.documents.report.reliability import Reliability
from icc_report.documents.report.scale_words import scale_title
from icc_report.documents.report.shared_notes import is_assumed
from icc_report.support.language import _, brief, decimal, ngettext, rounded, sentences


def method(analysis: Analysis, has_cards: bool) -> list[Topic]:
    """Return the subsections of the chapter. They explain only the methods that this report uses."""
    if not analysis.scales:
        return [_software(analysis)]
    used = {result.item.model for result in analysis.items}
    models = [model for name, model in analysis.registry.models.items() if name in used]
    topics = [Topic(_("What this report cannot show"), [Paragraph(_limitations(analysis))])]
    topics += [_models(models, analysis), _precision(analysis)]
    if analysis.has_evidence:
        topics.append(_evidence(analysis, has_cards))
    if any(scale.forms or scale.passing or (scale.score_table and scale.needs_conversion) for scale in analysis.scales):
        topics.append(_scores(analysis))
    if has_cards:
        topics.append(_labels(analysis))
    if rules := flag_rules(analysis, models):
        topics.append(Topic(_("Flags"), [rules]))
    glossary = Glossary.of(analysis)
    return [*(_with_links(topic, glossary) for topic in topics), Topic(_("Terms"), [glossary]), _software(analysis)]


def _with_links(topic: Topic, glossary: Glossary) -> Topic:
    """Return the subsection with links from its paragraphs to the glossary."""
    blocks = [
        Paragraph(glossary.linked(block.text))
        if isinstance(block, Paragraph) and isinstance(block.text, str)
        else block
        for block in topic.blocks
    ]
    return replace(topic, blocks=blocks)


def _limitations(analysis: Analysis) -> str:
    """Return the paragraph on what the report cannot show."""
    if analysis.has_evidence:
        cannot = _("Figures cannot show that the items cover what they should, or that their wording is sound.")
        if not any(scale.observed and scale.observed.comparisons for scale in analysis.scales):
            cannot = sentences([cannot, _("No groups were compared, so nothing here shows that the items are fair.")])
    else:
        cannot = _(
            "Parameters alone cannot show that the model fits, that an item is fair to every group, or that its key "
            "is right."
        )
    return sentences([cannot, _("A label or a flag is a reason to look at an item, and not a decision about it.")])


def _models(models: Sequence[Model], analysis: Analysis) -> Topic:
    """Return the subsection that gives each model's formula and its number of items."""
    blocks: list[Block] = []
    for model in models:
        results = [result for result in analysis.items if result.item.model == model.name]
        title, name = _(model.title or model.name), model_name(results[0])
        caption = ngettext(
            "{title} ({name}): {n} item",
            "{title} ({name}): {n} items",
            len(results),
            name=model.name if name == title else name,
            title=title,
        )
        blocks.append(Formula(model.formula, caption))
    return Topic(_("Models"), blocks)


def _evidence(analysis: Analysis, has_cards: bool) -> Topic:
    """Return the subsection on how the statistics from responses were computed."""
    paragraphs = [sentences(_totals(analysis)), sentences(_fit(analysis, has_cards))]
    if has_cards and any(result.observed and result.observed.floor is not None for result in analysis.items):
        paragraphs.append(_("Floor and ceiling are the shares with the lowest and the highest possible score."))
    registry = analysis.registry
    for statistic in [*registry.item_statistics.values(), *registry.scale_statistics.values()]:
        holders = analysis.scales if statistic.per == "scale" else analysis.everything
        is_used = any(each.evidence and each.evidence[statistic.name] not in (None, ()) for each in holders)
        if statistic.description and is_used:
            paragraphs.append(_("{name}: {text}", name=statistic.heading, text=_(statistic.description)))
    return Topic(_("Evidence from responses"), [Paragraph(text) for text in paragraphs if text])


def _totals(analysis: Analysis) -> Iterator[str]:
    """Yield sentences on how totals, reliability and item-rest correlations were computed."""
    yield _("Means, totals and correlations use the marks as they are in the file.")
    observed = [scale for scale in analysis.scales if scale.observed]
    if any(scale.observed and scale.observed.complete < scale.observed.n for scale in observed):
        yield _(
            "Alpha, the SEM and the other figures for the total score cover only the people who were given every item."
        )
    if any((scale.cuts or scale.scale.reported) and _has_too_many_totals(scale) for scale in observed):
        yield _(
            "There are too many possible totals to list a score for each, or to work out how accurately a cut score "
            "classifies people."
        )
    if all(Reliability.of(scale).is_alpha for scale in observed):
        yield _("The item-rest correlation is Pearson’s correlation with the rest score.")
    else:
        yield _(
            "If over a tenth of the people were not given every item, reliability is that of the estimates of θ, and "
            "the item-rest correlation is Pearson’s correlation with the θ from the other items."
        )


def _has_too_many_totals(scale: ScaleAnalysis) -> bool:
    return not scale.score_table and scale.maximum_score >= MOST_TOTALS


def _fit(analysis: Analysis, has_cards: bool) -> Iterator[str]:
    """Yield sentences on how the items' fit was shown and tested."""
    evidence = [result.observed for result in analysis.items if result.observed]
    scales = [scale.observed for scale in analysis.scales if scale.observed]
    very_long = [scale.items for scale in scales if scale.is_very_long]
    if has_cards:
        yield _(
            "Each ring on a card is one of up to eight groups of people, grouped by their results on the other items. "
            "It is drawn at the θ where the curve gives the group’s expected score, so a curve that fits passes "
            "through 95% of the bars."
        )
        if any(each.group_x2 for each in evidence) and len(very_long) < len(scales):
            yield _("Where people were given different items, a χ² on those groups tests an item’s fit.")
    if very_long:
        yield _(
            "A scale of {n} items is too long for S\u2011X², so a χ² on groups of people with similar θ "
            "tests an item’s fit. Its items are not compared in pairs, so the report cannot show overlapping items or "
            "a second dimension.",
            n=f"{min(very_long):,}",
        )
    if any(scale.is_very_long and scale.comparisons for scale in scales):
        yield _("To compare groups on such a scale, people are matched on θ, as few share a total.")
    if not all(each.trusted for each in evidence):
        yield _("An item that is far from its curve is left out when the others are judged.")


def _scores(analysis: Analysis) -> Topic:
    """Return the subsection on how totals were converted to θ or to reported scores."""
    parts = [
        _(
            "A total’s θ and standard error are the mean and SD of θ among those of the population who get that "
            "total, by Lord and Wingersky’s recursion."
        )
    ]
    if any(scale.cuts for scale in analysis.scales):
        parts.append(
            _(
                "The total needed for a cut score is the lowest one that reaches the expected total at its θ. "
                "Accuracy and consistency are computed for the population, by Lee’s method."
            )
        )
    return Topic(_("From totals to scores"), [Paragraph(sentences(parts))])


def _precision(analysis: Analysis) -> Topic:
    """Return the subsection that defines information and precision, and gives each scale's D and population."""
    parts = [
        _(
            "Information is Σ P′²/P over an item’s scores, and the standard error of θ is 1/√I for the scale’s summed "
            "information I. Measurement is called precise where I/(I + 1/SD²) reaches {level}.",
            level=decimal(PRECISE_RELIABILITY),
        )
    ]
    if any(scale.forms or not Reliability.of(scale).is_observed for scale in analysis.scales):
        parts.append(_("Reliability that is predicted from the curves is the mean of that ratio over the population."))
    parts.append(
        _(
            "By convention, a reliability of 0.5 serves for groups, 0.7 for low stakes, 0.8 for individuals and 0.9 "
            "for important decisions."
        )
    )
    definitions = sentences(parts)
    settings = [
        (brief(s.scale.D), brief(rounded(s.scale.population.mean, 3)), brief(rounded(s.scale.population.sd, 3)))
        for s in analysis.scales
    ]
    if len(set(settings)) == 1:
        constant, mean, sd = settings[0]
        text = _(
            "The scaling constant D is {D}. The population is normal, with mean {mean} and SD {sd}.",
            D=constant,
            mean=mean,
            sd=sd,
        )
        return Topic(_("Scale and population"), [Paragraph(text), Paragraph(definitions)])
    rows = [[scale_title(scale), *setting] for scale, setting in zip(analysis.scales, settings, strict=True)]
    table = Table([_("Scale"), _("Scaling constant D"), _("Mean"), _("SD")], rows)
    return Topic(
        _("Scale and population"), [Paragraph(_("Each scale’s population is normal.")), Paragraph(definitions), table]
    )


def _bands(cutoffs: Cutoffs) -> str:
    """Return the range of each label as text, such as "low: 0.35 to 0.64"."""
    ranges = []
    for (label, start), (_next, end) in pairwise([*cutoffs.bands.items(), ("", math.inf)]):
        # Labels apply to the number as printed, so each band runs between two printable numbers.
        first, last = (math.ceil(round(edge * 100, 6)) / 100 if math.isfinite(edge) else edge for edge in (start, end))
        if first == -math.inf:
            span = _("below {value}", value=decimal(last))
        elif last == math.inf:
            span = _("from {value}", value=decimal(first))
        elif last - first < 0.015:
            span = decimal(first)
        else:
            span = _("{low} to {high}", low=decimal(first), high=decimal(last - 0.01))
        ranges.append(_("{name}: {text}", name=_(label), text=span))
    return _("; ").join(ranges)


def _labels(analysis: Analysis) -> Topic:
    """Return the subsection that gives the range of each label, such as "easy", and the source of those ranges."""
    rows = []
    for name, interpreter in analysis.registry.interpreters.items():
        cutoffs = analysis.cutoffs[name]
        is_given = any(name in result.verdicts and not is_assumed(result, name) for result in analysis.items)
        if (interpreter.description or cutoffs.bands) and is_given:
            bands = _bands(cutoffs) if cutoffs.bands else ""
            rows.append([interpreter.heading, with_limits(interpreter.description, cutoffs), bands, _(cutoffs.source)])
    table = Table([_("Verdict"), _("Number"), _("Labels"), _("Source of cut-offs")], rows, text_columns=4)
    return Topic(_("Labels"), [Paragraph(_("Labels apply to numbers as rounded to two decimals.")), table])


def _software(analysis: Analysis) -> Topic:
    plugins = [f"{each.name} {each.version}".strip() for each in analysis.registry.plugins if not each.is_built_in]
    parts = [_("Made with icc-report {version}.", version=version("icc-report"))]
    if plugins:
        parts.append(_("Third-party plugins: {names}.", names=_(", ").join(plugins)))
    return Topic(_("Software"), [Paragraph(sentences(parts))])
