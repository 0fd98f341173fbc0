"""What changed between two versions of a bank, other than its items: cut scores, forms and the like."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from icc_report.core.results import Analysis
from icc_report.core.scale_results import ScaleAnalysis
from icc_report.core.scales import Scale, StatedCut

SCORING_RULES = ("blank", "missing", "valid", "lowest")  # of the bank's key `responses`


class Cut(NamedTuple):
    """A cut score in the unit in which its bank gives it."""

    value: float
    unit: str  # theta, reported, total or percent
    form: str = ""
    passing: float | None = None  # the lowest total that reaches it, where people are judged by their totals


class CutChange(NamedTuple):
    scale: Scale
    name: str
    old: Cut | None
    new: Cut | None


class FormChange(NamedTuple):
    name: str
    change: str  # added, removed or changed
    gained: list[str]
    lost: list[str]  # by their old ids


def changed_cuts(old: ScaleAnalysis, new: ScaleAnalysis) -> Iterator[CutChange]:
    """Yield the cut scores that differ. A total is the same cut score whatever θ the curves give it."""
    for name in {**old.scale.cut_scores, **new.scale.cut_scores}:
        was, now = _cut(old, name), _cut(new, name)
        if was and now and None in (was.passing, now.passing):
            was, now = was._replace(passing=None), now._replace(passing=None)
        if was != now:
            yield CutChange(new.scale, name, was, now)


def _cut(result: ScaleAnalysis, name: str) -> Cut | None:
    scale = result.scale
    if name not in scale.cut_scores:
        return None
    stated = scale.stated_cuts.get(name, StatedCut())
    passing = result.forms.get(stated.form, result).passing.get(name) if scale.is_by_total else None
    # A total that follows a dropped item has more decimals than anyone could earn.
    values = {"reported": stated.reported, "total": stated.total and round(stated.total, 2), "percent": stated.percent}
    given = ((value, unit) for unit, value in values.items() if value is not None)
    value, unit = next(given, (round(scale.cut_scores[name], 4 - scale.population.magnitude), "theta"))
    return Cut(value, unit, stated.form, passing.total if passing else None)


def changed_forms(old: Analysis, new: Analysis, old_ids: Mapping[str, str]) -> Iterator[FormChange]:
    """Yield the forms whose items differ. `old_ids` has those of the shared items, by their new ids."""
    for name in {**old.forms, **new.forms}:
        was, now = old.forms.get(name, ()), new.forms.get(name, ())
        kept = set(was).intersection(map(old_ids.get, now))
        gained, lost = (
            [each for each in now if old_ids.get(each) not in kept],
            [each for each in was if each not in kept],
        )
        if gained or lost:
            yield FormChange(name, "changed" if was and now else "added" if now else "removed", gained, lost)


def changed_rules(old: Analysis, new: Analysis) -> list[str]:
    """Return the rules for marking responses that differ."""
    return [name for name in SCORING_RULES if old.responses.get(name) != new.responses.get(name)]
