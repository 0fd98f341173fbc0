"""The report as JSON, at full precision. docs/outputs.md describes the keys."""

import json
import math
from typing import Any

from icc_report.analysis.results import Analysis, ItemAnalysis, ScaleAnalysis, ScalePoint
from icc_report.hooks import Flag, Verdict, WriteOptions
from icc_report.irt.batch import Array
from icc_report.irt.grid import TABLE
from icc_report.irt.traits import NAMES, Trait

FORMAT = 1
Json = dict[str, Any]


def render_json(analysis: Analysis, options: WriteOptions) -> bytes:
    head = {
        "format": FORMAT,
        "title": analysis.title,
        "language": analysis.language,
        "bank_size": analysis.bank_size,
        "where": analysis.where,
        "redacted": analysis.redacted,
        "calibration": analysis.calibration or None,
    }
    lists = {"scales": map(_scale, analysis.scales), "items": (_item(result, analysis) for result in analysis.items)}
    # One line an item: readable in a diff, and several times as fast as indenting.
    dump = json.JSONEncoder(ensure_ascii=False, allow_nan=False).encode
    lines = [f" {dump(key)}: {dump(value)}" for key, value in head.items()]
    lines += [f' "{key}": [\n  ' + ",\n  ".join(map(dump, values)) + "\n ]" for key, values in lists.items()]
    return ("{\n" + ",\n".join(lines) + "\n}\n").encode()


def _finite(value: float | None) -> float | None:
    return value if value is not None and math.isfinite(value) else None


def _table(curve: Array | None) -> Any:
    return None if curve is None else curve[..., TABLE].tolist()


def _point(point: ScalePoint) -> Json:
    return {name: _finite(value) for name, value in point._asdict().items()}


def _plain(value: Any) -> Any:
    """Named tuples as objects."""
    if hasattr(value, "_asdict"):
        return {name: _plain(inner) for name, inner in value._asdict().items()}
    return list(map(_plain, value)) if isinstance(value, tuple) else value


def _scale(result: ScaleAnalysis) -> Json:
    scale = result.scale
    return {
        "name": scale.name,
        "kind": scale.kind,
        "D": scale.D,
        "population": {"mean": scale.population.mean, "sd": scale.population.sd},
        "item_count": len(result.items),
        "theta": _table(result.theta),
        "information": _table(result.information),
        "standard_error": list(map(_finite, _table(result.standard_error))),
        "expected_score": _table(result.expected_score),
        "maximum_score": result.maximum_score,
        "reliability": result.reliability,
        "precise": result.precise,
        "cut_scores": {name: _point(point) for name, point in result.cuts.items()},
        **({"evidence": _plain(result.evidence)} if result.evidence else {}),
    }


def _trait(trait: Trait | None, verdict: Verdict | None) -> Json | None:
    if trait is None and verdict is None:
        return None
    numbers = {name: getattr(trait, name, None) for name in ("value", "standardized", "se")}
    words = {name: getattr(verdict, name, None) for name in ("label", "text")}
    return {**numbers, "assumed": bool(trait and trait.assumed), **words}


def _flag(flag: Flag) -> Json:
    return {"code": flag.code, "level": flag.level, "text": flag.text, "advice": flag.advice, "accepted": flag.accepted}


def _item(result: ItemAnalysis, analysis: Analysis) -> Json:
    item, curves = result.item, result.curves
    model = analysis.registry.models[item.model]
    content = {
        "se": item.se,
        "topic": item.topic,
        "stem": item.stem,
        "image": item.image and item.image.name,
        "options": item.options,
        "key": item.key,
        "scores": item.scores,
        "meta": item.meta,
    }
    return {
        "id": item.id,
        "scale": item.scale,
        "model": item.model,
        "parameters": {name: item.parameters.get(name, parameter.default) for name, parameter in model.free.items()},
        **{name: value for name, value in content.items() if value},
        "probabilities": _table(curves.probabilities),
        "information": _table(curves.information),
        "information_peak": {"theta": curves.peak_theta, "information": curves.peak_information},
        "expected_score": _table(curves.expected_score),
        "expected_percent": curves.expected_percent,
        "at_difficulty": {"expected_score": curves.score_at_difficulty, "slope": curves.slope_at_difficulty},
        **{name: _trait(trait, result.verdicts.get(name)) for name, trait in zip(NAMES, result.traits, strict=True)},
        "verdicts": {
            name: {"label": verdict.label, "number": verdict.number, "text": verdict.text}
            for name, verdict in result.verdicts.items()
            if name not in NAMES
        },
        "flags": list(map(_flag, result.flags)),
        **({"evidence": _plain(result.evidence)} if result.evidence else {}),
    }
