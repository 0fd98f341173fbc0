"""Collect every number of the report, at full precision, for JSON. docs/data.md describes the keys."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from typing import Any

from icc_report.analysis.review.fingerprint import fingerprint
from icc_report.core.blocks import Block, Chapter, Chart, Heading, Paragraph, Table, plain_text
from icc_report.core.evidence import Evidence
from icc_report.core.grid import TABLE, Array
from icc_report.core.history import ItemUse
from icc_report.core.item_results import TRAITS, ItemAnalysis, ItemResult, Trait, Unestimated
from icc_report.core.items import ITEM_FIELDS, Item
from icc_report.core.pass_rates import PassRates, Regrade
from icc_report.core.plugins.hooks import Cutoffs, Flag, Verdict
from icc_report.core.plugins.registry import Registry
from icc_report.core.results import Analysis
from icc_report.core.scale_results import ScaleAnalysis, ScalePoint
from icc_report.documents.report.pass_rates import observed_at_cut
from icc_report.irt.totals import certain_mark, mark_span

FORMAT = 1
# The fields that get a key only if the item has a value for them. The four that are left out have their own keys.
CONTENT = [name for name in ITEM_FIELDS if name not in ("id", "model", "scale", "unestimated")]
Json = dict[str, Any]


def report_data(analysis: Analysis, chapters: Sequence[Chapter]) -> Json:
    """Return a report as the data of its JSON file.

    `chapters` are those of third-party plugins, whose numbers are not in the analysis.
    """
    return {
        "format": FORMAT,
        "title": analysis.title,
        "language": analysis.language,
        "bank_size": analysis.bank_size,
        "where": analysis.where,
        "redacted": analysis.redacted,
        "calibration": analysis.calibration or None,
        "to_review": analysis.to_review,
        "cutoffs": {name: _cutoffs(cutoffs) for name, cutoffs in analysis.cutoffs.items()},
        "scales": [_scale(_estimated_items_only(scale, analysis.registry)) for scale in analysis.scales],
        **({"correlations": _objects(analysis.correlations)} if analysis.correlations else {}),
        "items": (_item(result, analysis) for result in analysis.items),
        "unestimated": [_unestimated(result, analysis) for result in analysis.unestimated],
        "data": analysis.data and _objects(analysis.data),
        "sections": [_chapter(chapter) for chapter in chapters if chapter.blocks],
    }


def _finite(value: float | None) -> float | None:
    return value if value is not None and math.isfinite(value) else None


def _table(curve: Array | None) -> Any:
    """Return a curve's values at −3, −2, … 3 SDs from the population's mean."""
    return None if curve is None else curve[..., TABLE].tolist()


def _point(point: ScalePoint) -> Json:
    return {name: _finite(value) for name, value in point._asdict().items()}


def fields_of(record: Any) -> Json:
    """Return a named tuple's fields as a dict. A name such as `class_` loses its final underscore."""
    return {name.removesuffix("_"): value for name, value in record._asdict().items()}


def _objects(value: Any) -> Any:
    """Return a value with every named tuple in it turned into a dict, and every other tuple into a list."""
    if hasattr(value, "_asdict"):
        value = fields_of(value)
    if isinstance(value, Mapping):
        return {name: _objects(inner) for name, inner in value.items()}
    return list(map(_objects, value)) if isinstance(value, tuple) else value


def _evidence(evidence: Evidence | None) -> Json:
    return {"evidence": {name: _objects(evidence[name]) for name in evidence}} if evidence else {}


def _cutoffs(cutoffs: Cutoffs) -> Json:
    bands = {label: _finite(start) for label, start in cutoffs.bands.items()}
    limits = {name: _finite(limit) for name, limit in cutoffs.limits.items()}
    return {"bands": bands, "limits": limits, "source": cutoffs.source}


def _estimated_items_only(result: ScaleAnalysis, registry: Registry) -> ScaleAnalysis:
    """Return a scale whose counts and scores cover only its items with parameters. JSON lists the others separately."""
    others = [each.item for each in result.everything if each.item.unestimated and each.item.counts]
    counted = [item for item in others if item.id not in result.in_no_form]
    mark = sum(certain_mark(item, registry) for item in counted)
    maximum = round(result.maximum_score - sum(mark_span(item, registry)[1] for item in counted), 6)

    def without_them(point: ScalePoint) -> ScalePoint:
        return point if point.expected_score is None else point._replace(expected_score=point.expected_score - mark)

    return replace(
        result,
        everything=result.items,
        expected_score=None if result.expected_score is None else result.expected_score - mark,
        maximum_score=int(maximum) if maximum % 1 == 0 else maximum,
        peak=without_them(result.peak),
        cuts={name: without_them(point) for name, point in result.cuts.items()},
        forms={name: _estimated_items_only(form, registry) for name, form in result.forms.items()},
    )


def _scale(result: ScaleAnalysis) -> Json:
    """Return the JSON object for one scale, with its forms and its statistics from responses."""
    scale = result.scale
    return {
        "name": scale.name,
        "kind": scale.kind,
        "D": scale.D,
        "population": {"mean": scale.population.mean, "sd": scale.population.sd},
        "reported": scale.reported and asdict(scale.reported),
        **({"linked": asdict(scale.linked)} if scale.linked else {}),
        "to_review": result.to_review,
        **_curves(result),
        "forms": {name: _form(name, form, result.pass_rates) for name, form in result.forms.items()},
        **_sittings(result),
        **({"regrade": _regrade(result.regrade)} if result.regrade else {}),
        **_evidence(result.evidence),
    }


def _form(name: str, form: ScaleAnalysis, rates: PassRates | None) -> Json:
    ids = [result.item.id for result in form.everything]
    entry: Json = {"items": ids, "people": form.people, **_curves(form), "sample": _objects(form.sample)}
    if rates and rates.by_form and (own := [each for each in rates.by_form.shown if each.name == name]):
        for cut in rates.cuts:
            entry["cut_scores"][cut]["observed"] = rates.reached(cut, own[0])._asdict()
    return entry


def _regrade(regrade: Regrade) -> Json:
    entry: Json = _objects(regrade)
    for outcome in (entry["before"], entry["after"]):
        levels = outcome.pop("levels") or {}
        outcome |= {"at_level": levels.get("at_level"), "no_level": levels.get("no_level")}
    return entry


def _cut(result: ScaleAnalysis, name: str) -> Json:
    accuracy, consistency = result.classification(name) or (None, None)
    return {
        **_point(result.at_cut(name)),
        "share_above": result.share_above(name),
        "reported": result.scale.reported and result.scale.reported.of(result.cuts[name].theta),
        "total": result.passing[name].total if name in result.passing else None,
        "accuracy": accuracy,
        "consistency": consistency,
        "observed": result.pass_rates and observed_at_cut(result.pass_rates, name),
    }


def _curves(result: ScaleAnalysis) -> Json:
    """Return the JSON keys that a scale and a form both have, such as "information" and "reliability"."""
    return {
        "item_count": result.item_count,
        "theta": _table(result.theta),
        "information": _table(result.information),
        "standard_error": list(map(_finite, _table(result.standard_error))),
        "expected_score": _table(result.expected_score),
        "maximum_score": result.maximum_score,
        "reliability": result.reliability,
        "peak": _point(result.peak),
        "precise": result.precise,
        "precise_share": result.precise_share,
        "cut_scores": {name: _cut(result, name) for name in result.cuts},
        "topics": [topic._asdict() for topic in result.topics],
        "score_table": _objects(result.score_table) or None,
    }


def _trait(trait: Trait | None, verdict: Verdict | None) -> Json | None:
    if trait is None and verdict is None:
        return None
    numbers = {name: getattr(trait, name, None) for name in ("value", "standardized", "se", "interval")}
    words = {name: getattr(verdict, name, None) for name in ("label", "text")}
    return {**numbers, "assumed": bool(trait and trait.assumed), **words}


def _flag(flag: Flag) -> Json:
    entry = {name: getattr(flag, name) for name in ("code", "level", "text", "advice", "accepted")}
    return entry | ({"suggested_key": flag.suggested_key} if flag.suggested_key else {})


def _flags(result: ItemResult, analysis: Analysis) -> Json:
    return {"flags": list(map(_flag, result.flags)), "finding_rank": analysis.finding_ranks.get(result.item.id)}


def _content(item: Item) -> Json:
    """Return the item's fields from the bank, without the empty ones."""
    content = {name: getattr(item, name) for name in CONTENT}
    content["image"] = item.image and item.image.name
    content["option_count"] = item.option_count
    return {name: value for name, value in content.items() if value}


def _unestimated(result: Unestimated, analysis: Analysis) -> Json:
    item = result.item
    return {
        "id": item.id,
        "scale": item.scale,
        "reason": result.reason,
        "cause": item.unestimated,
        **_content(item),
        **_flags(result, analysis),
        **_review(result, analysis),
        **_history(result),
        **_evidence(result.evidence),
    }


def _history(result: ItemResult) -> Json:
    return {"history": list(map(_use, result.history))} if result.history else {}


def _use(use: ItemUse) -> Json:
    """Return the JSON object for an item's results in one sitting, without its curve."""
    return {name: value for name, value in use._asdict().items() if name != "curve"}


def _sittings(scale: ScaleAnalysis) -> Json:
    entries = [
        {**each._asdict(), "population": asdict(each.population), "linked": each.linked and asdict(each.linked)}
        for each in scale.sittings
    ]
    return {"sittings": entries} if entries else {}


def _review(result: ItemResult, analysis: Analysis) -> Json:
    return {
        "fingerprint": fingerprint(result, analysis.redacted),
        "decisions": _objects(result.decisions),
        "outcome": result.outcome,
    }


def _item(result: ItemAnalysis, analysis: Analysis) -> Json:
    """Return the JSON object for one item with parameters."""
    item, curves = result.item, result.curves
    model = analysis.registry.models[item.model]
    entry = {
        "id": item.id,
        "scale": item.scale,
        "model": item.model,
        "parameters": {name: item.parameters.get(name, parameter.default) for name, parameter in model.free.items()},
        **_content(item),
        "probabilities": _table(curves.probabilities),
        "information": _table(curves.information),
        "information_peak": {"theta": curves.peak_theta, "information": curves.peak_information},
        "expected_score": _table(curves.expected_score),
        **({"expected_marks": _table(curves.marked.expected)} if curves.marked else {}),
        "expected_percent": curves.expected_percent,
        "at_difficulty": {"expected_score": curves.score_at_difficulty, "slope": curves.slope_at_difficulty},
        **{name: _trait(trait, result.verdicts.get(name)) for name, trait in zip(TRAITS, result.traits, strict=True)},
        "verdicts": {
            name: {"label": verdict.label, "number": verdict.number, "text": verdict.text}
            for name, verdict in result.verdicts.items()
            if name not in TRAITS
        },
        **_flags(result, analysis),
        **_review(result, analysis),
        **_history(result),
        **_evidence(result.evidence),
    }
    if result.evidence is None:
        return entry
    # A statistic that is a table moves out of "evidence", and gets a key of its own if it has rows.
    for name, statistic in analysis.registry.item_statistics.items():
        if "table" in statistic.places and name not in entry and (rows := entry["evidence"].pop(name)):
            entry[name] = rows
    return entry


def _chapter(chapter: Chapter) -> Json:
    """Return a plugin's chapter, with the blocks that JSON can hold."""
    blocks = [data for block in chapter.plain() if (data := _block(block))]
    return {"name": chapter.anchor.removeprefix("section-"), "title": chapter.title, "blocks": blocks}


def _block(block: Block) -> Json | None:
    if isinstance(block, Table):
        return {"type": "table", "caption": block.caption, "head": list(block.head), "rows": block.values()}
    if isinstance(block, Chart):
        return {"type": "chart", "title": block.title, "caption": block.caption}
    if isinstance(block, Heading | Paragraph):
        return {"type": block.kind.lower(), "text": plain_text(block.text)}
    return None
