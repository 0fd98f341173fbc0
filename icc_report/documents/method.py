"""The method section: the models, population and cut-offs that this report rests on."""

import math
from collections import Counter
from collections.abc import Sequence
from importlib.metadata import version
from itertools import pairwise

from icc_report.analysis.measure import PRECISE
from icc_report.core.blocks import Block, Formula, Paragraph, Table, Topic
from icc_report.core.hooks import NO_PARAMETERS, Cutoffs, Interpreter, Model
from icc_report.core.results import Analysis
from icc_report.documents.cards import model_name
from icc_report.documents.scale_words import scale_title
from icc_report.support.language import _, brief, decimal, heading, ngettext, sentences


def method(analysis: Analysis) -> list[Topic]:
    used = Counter(result.item.model for result in analysis.items)
    models = [model for name, model in analysis.registry.models.items() if name in used]
    limits = _(
        "Parameters alone cannot establish that the model fits, that an item is fair to every group, or that its key "
        "is right. A label or a flag is a reason to look at an item; it is not a decision about it."
    )
    topics = [
        Topic(_("What this report cannot show"), [Paragraph(limits)]),
        _models(analysis, models, used),
        _population(analysis),
    ]
    if analysis.has_evidence:
        topics.append(_evidence(analysis))
    return [*topics, _labels(analysis), Topic(_("Flags"), [_flag_rules(analysis, models)]), _software(analysis)]


def _models(analysis: Analysis, models: Sequence[Model], used: Counter[str]) -> Topic:
    blocks: list[Block] = []
    for model in models:
        caption = ngettext(
            "{title} ({name}): {n} item",
            "{title} ({name}): {n} items",
            used[model.name],
            name=model_name(model.name),
            title=_(model.title or model.name),
        )
        blocks.append(Formula(model.formula, caption))
    if any(result.item.se for result in analysis.items):
        blocks.append(Paragraph(_("On the cards, standard errors stand in brackets.")))
    return Topic(_("Models"), blocks)


def _evidence(analysis: Analysis) -> Topic:
    paragraphs = [
        _(
            "Means, totals and correlations are in the file’s own marks. The total’s figures are of those who were "
            "given every item. The SEM, the standard error of a person’s total, is SD × √(1 − alpha). Floor and "
            "ceiling are the shares with the lowest and the highest possible score."
        ),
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
    registry = analysis.registry
    for statistic in [*registry.item_statistics.values(), *registry.scale_statistics.values()]:
        if statistic.description:
            paragraphs.append(_("{name}: {text}", name=statistic.heading, text=_(statistic.description)))
    return Topic(_("Evidence from responses"), [Paragraph(text) for text in paragraphs])


def _population(analysis: Analysis) -> Topic:
    definitions = _(
        "Information is Σ P′²/P over an item’s scores, and the standard error is 1/√I for the scale’s summed "
        "information I. Local reliability is I/(I + 1/SD²): measurement is called precise where it reaches {level}, "
        "and thin elsewhere. Reliability is its mean over the population. An item’s expected value is the "
        "population’s mean score as a percentage of the maximum.",
        level=decimal(PRECISE),
    )
    settings = [
        (brief(s.scale.D), brief(s.scale.population.mean), brief(s.scale.population.sd)) for s in analysis.scales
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


def _with_limits(text: str, cutoffs: Cutoffs) -> str:
    return _(text, **{name: brief(limit) for name, limit in cutoffs.limits.items()})


def _bands(cutoffs: Cutoffs) -> str:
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
    rows = []
    for name, interpreter in analysis.registry.interpreters.items():
        cutoffs = analysis.cutoffs[name]
        if (interpreter.description or cutoffs.bands) and any(name in result.verdicts for result in analysis.items):
            bands = _bands(cutoffs) if cutoffs.bands else ""
            rows.append([interpreter.heading, _with_limits(interpreter.description, cutoffs), bands, _(cutoffs.source)])
    table = Table([_("Verdict"), _("Number"), _("Labels"), _("Whose cut-offs")], rows, text_columns=4)
    return Topic(_("Labels"), [Paragraph(_("Each label applies to the two-decimal number printed beside it.")), table])


def _flag_rules(analysis: Analysis, models: Sequence[Model]) -> Table:
    counts = Counter(flag.code for result in analysis.all_flagged for flag in result.flags)
    titles = {flag.code: flag.title for result in analysis.all_flagged for flag in result.flags}
    interpreters = analysis.registry.interpreters.values()
    sources: list[Interpreter | Model] = [
        *(i for i in interpreters if analysis.has_evidence or not i.needs_responses),
        *models,
    ]
    rules = {
        code: _with_limits(rule, analysis.cutoffs[source.name] if isinstance(source, Interpreter) else Cutoffs())
        for source in sources
        for code, rule in source.flags.items()
    }
    if counts[NO_PARAMETERS]:
        rules[NO_PARAMETERS] = _(
            "Its responses cannot give parameters. It is a note if everyone has the highest score."
        )
    rows = [[titles.get(code) or heading(code), rule, f"{counts[code]:,}"] for code, rule in rules.items()]
    return Table([_("Flag"), _("Raised when"), _("Items")], rows, text_columns=2)


def _software(analysis: Analysis) -> Topic:
    plugins = [f"{each.name} {each.version}".strip() for each in analysis.registry.plugins if not each.is_built_in]
    said = [_("Made with icc-report {version}.", version=version("icc-report"))]
    if plugins:
        said.append(_("Third-party plugins: {names}.", names=_(", ").join(plugins)))
    return Topic(_("Software"), [Paragraph(sentences(said))])
