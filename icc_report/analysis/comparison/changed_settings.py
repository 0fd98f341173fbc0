"""This module finds the changes to a bank's cut scores, forms and rules for marking."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from icc_report.core.results import Analysis
from icc_report.core.scale_results import ScaleAnalysis
from icc_report.core.scales import Scale, StatedCut

SCORING_RULES = ("blank", "missing", "valid", "lowest")  # the keys of the bank's `responses` that affect marks


class Cut(NamedTuple):
    """A cut score in the unit in which its bank gives it."""

    value: float
    unit: str  # theta, reported, total or percent
    form: str = ""
    passing: float | None = None  # the lowest total that reaches it, if the scale's cut scores apply to totals


class CutChange(NamedTuple):
    """A cut score that differs. `old` is None if it was added, and `new` is None if it was removed."""

    scale: Scale
    name: str
    old: Cut | None
    new: Cut | None


class FormChange(NamedTuple):
    """A form whose items differ, with the ids that it gained and lost."""

    name: str
    change: str  # added, removed or changed
    gained: list[str]
    lost: list[str]  # by their old ids


def changed_cuts(old: ScaleAnalysis, new: ScaleAnalysis) -> Iterator[CutChange]:
    """Yield the cut scores that differ. If a cut score is given as a total, a change of only its θ is ignored."""
    for name in {**old.scale.cut_scores, **new.scale.cut_scores}:
        was, now = _cut(old, name), _cut(new, name)
        if was and now and None in (was.passing, now.passing):
            was, now = was._replace(passing=None), now._replace(passing=None)
        if was != now:
            yield CutChange(new.scale, name, was, now)


def _cut(result: ScaleAnalysis, name: str) -> Cut | None:
    """Return the named cut score as it was stated, or None if the scale does not have it."""
    scale = result.scale
    if name not in scale.cut_scores:
        return None
    stated = scale.stated_cuts.get(name, StatedCut())
    passing = result.forms.get(stated.form, result).passing.get(name) if scale.is_by_total else None
    # A total that was adjusted for a dropped item has more decimals than any real total.
    values = {"reported": stated.reported, "total": stated.total and round(stated.total, 2), "percent": stated.percent}
    given = ((value, unit) for unit, value in values.items() if value is not None)
    value, unit = next(given, (round(scale.cut_scores[name], 4 - scale.population.magnitude), "theta"))
    return Cut(value, unit, stated.form, passing.total if passing else None)


def changed_forms(old: Analysis, new: Analysis, old_ids: Mapping[str, str]) -> Iterator[FormChange]:
    """Yield the forms whose items differ. `old_ids` has each shared item's old id, by its new id."""
    for name in {**old.forms, **new.forms}:
        was, now = old.forms.get(name, ()), new.forms.get(name, ())
        kept = set(was).intersection(map(old_ids.get, now))
        gained = [each for each in now if old_ids.get(each) not in kept]
        lost = [each for each in was if each not in kept]
        if not gained and not lost:
            continue
        if was and now:
            yield FormChange(name, "changed", gained, lost)
        else:
            yield FormChange(name, "added" if now else "removed", gained, lost)


def changed_rules(old: Analysis, new: Analysis) -> list[str]:
    """Return the names of the rules for marking that differ."""
    return [name for name in SCORING_RULES if old.responses.get(name) != new.responses.get(name)]
