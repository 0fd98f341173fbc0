"""The method section: the models, population and cut-offs that this report rests on."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from importlib.metadata import version
from itertools import pairwise
from typing import NamedTuple

from icc_report.analysis.interpret import heading
from icc_report.analysis.measure import PRECISE
from icc_report.analysis.results import Analysis
from icc_report.hooks import Cutoffs, Interpreter, Model
from icc_report.language import _, brief, decimal, ngettext, sentences
from icc_report.render.view.card import model_name
from icc_report.render.view.evidence import evidence_method
from icc_report.render.view.summary import scale_title
from icc_report.render.view.table import Table


class Topic(NamedTuple):
    title: str
    paragraphs: Sequence[str] = ()
    formulas: Sequence[tuple[str, str]] = ()  # a caption and its LaTeX
    tables: Sequence[Table] = ()


def method(analysis: Analysis) -> list[Topic]:
    used = Counter(result.item.model for result in analysis.items)
    models = [model for name, model in analysis.registry.models.items() if name in used]
    formulas = [
        (
            ngettext(
                "{title} ({name}): {n} item",
                "{title} ({name}): {n} items",
                used[m.name],
                name=model_name(m.name),
                title=_(m.title or m.name),
            ),
            m.formula,
        )
        for m in models
    ]
    has_errors = any(result.item.se for result in analysis.items)
    limits = _(
        "Parameters alone cannot establish that the model fits, that an item is fair to every group, or that its key "
        "is right. A label or a flag is a reason to look at an item; it is not a decision about it."
    )
    return [
        Topic(_("What this report cannot show"), [limits]),
        Topic(_("Models"), [_("On the cards, standard errors stand in brackets.")] * has_errors, formulas),
        _population(analysis),
        *[Topic(_("Evidence from responses"), evidence_method())] * analysis.has_evidence,
        _labels(analysis),
        Topic(_("Flags"), tables=[_flag_rules(analysis, models)]),
        Topic(_("Software"), list(_software(analysis))),
    ]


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
        return Topic(_("Scale and population"), [text, definitions])
    rows = [[scale_title(scale), *setting] for scale, setting in zip(analysis.scales, settings, strict=True)]
    table = Table("", [_("Scale"), _("Scaling constant D"), _("Mean"), _("SD")], rows)
    return Topic(_("Scale and population"), [_("Each scale’s population is normal."), definitions], tables=[table])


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
            title = _(interpreter.title) or heading(name)
            bands = _bands(cutoffs) if cutoffs.bands else ""
            rows.append([title, _with_limits(interpreter.description, cutoffs), bands, _(cutoffs.source)])
    table = Table("", [_("Verdict"), _("Number"), _("Labels"), _("Whose cut-offs")], rows, text_columns=4)
    return Topic(_("Labels"), [_("Each label applies to the two-decimal number printed beside it.")], tables=[table])


def _flag_rules(analysis: Analysis, models: Sequence[Model]) -> Table:
    counts = Counter(flag.code for result in analysis.items for flag in result.flags)
    titles = {flag.code: flag.title for result in analysis.flagged for flag in result.flags}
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
    rows = [[titles.get(code) or heading(code), rule, f"{counts[code]:,}"] for code, rule in rules.items()]
    return Table("", [_("Flag"), _("Raised when"), _("Items")], rows, text_columns=2)


def _software(analysis: Analysis) -> Iterator[str]:
    plugins = [f"{p.name} {p.version}".strip() for p in analysis.registry.plugins if p.source != "built in"]
    made = _("Made with icc-report {version}.", version=version("icc-report"))
    yield sentences([made, _("Third-party plugins: {names}.", names=_(", ").join(plugins)) if plugins else ""])
