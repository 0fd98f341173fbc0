"""This module analyses one item at every setting of the explorer's sliders. A setting is a value for each slider."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice

from icc_report.analysis.interpret import interpret
from icc_report.analysis.measure import measure
from icc_report.core.grid import GRID
from icc_report.core.item_results import ItemAnalysis
from icc_report.core.results import Analysis
from icc_report.irt.batch import ROUNDING, Batch
from icc_report.support.language import _

Setting = Mapping[str, float]

SETTINGS_PER_GROUP = 500  # the number of settings whose curves are in memory together


def explore(analysis: Analysis, settings: Iterator[Setting]) -> Iterator[ItemAnalysis | str]:
    """Yield the analysis of the item at each setting, or the reason why it has no curve at that setting."""
    (first,) = analysis.items
    while group := list(islice(settings, SETTINGS_PER_GROUP)):
        refusals = _refusals(analysis, group)
        items = [
            replace(first.item, id=_name(setting), parameters=setting)
            for setting, refusal in zip(group, refusals, strict=True)
            if not refusal
        ]
        measured = iter(measure(items, first.scale, analysis.cutoffs, analysis.registry).items if items else ())
        for refusal in refusals:
            yield refusal or interpret(next(measured), analysis.registry, first.wording, None)


def _name(setting: Setting) -> str:
    """Return an id that lists the parameters, so that an error from a plugin shows at which setting it failed."""
    return ", ".join(f"{name} = {value}" for name, value in setting.items())


def _refusals(analysis: Analysis, settings: Sequence[Setting]) -> list[str | None]:
    """Return, for each setting, the reason why it is invalid, or None if it is valid.

    The model's `check` is called first. The curve is then computed too, because a plugin may omit some bounds.
    """
    (first,) = analysis.items
    model = analysis.registry.model(first.item.model)
    with analysis.registry.blame(model):
        refusals = [model.check(**{**model.implied, **each}) if model.check else None for each in settings]
        allowed = [index for index, refusal in enumerate(refusals) if not refusal]
        if not allowed:
            return refusals
        batch = Batch.of(model, [settings[index] for index in allowed], first.scale.D)
        p = batch.unchecked(batch.theta(GRID))
    is_probability = (p >= -ROUNDING) & (p <= 1 + ROUNDING)
    for row, index in enumerate(allowed):
        if not is_probability[:, row].all():
            refusals[index] = _("The model’s formula gives no probabilities here.")
    return refusals
