"""Report how many people reached each performance level, such as pass: in the summary, in JSON and in the workbook."""

from collections.abc import Iterator
from typing import Any

from icc_report.core.evidence import NEARLY_EVERYONE
from icc_report.core.pass_rates import Breakdown, LevelCounts, PassRates, Regrade
from icc_report.core.results import Analysis
from icc_report.core.scale_results import ScaleAnalysis
from icc_report.documents.report.scale_words import scale_title
from icc_report.support.language import _, ngettext, percent, sentences

MOST_SCALES = 3  # the most scales in the summary. The chapter on the levels has them all


def who_passed(analysis: Analysis) -> str:
    """Return the summary's sentences on how many people reached each cut score, or "" if that is not known."""
    with_levels = [(scale, scale.pass_rates) for scale in analysis.scales if scale.pass_rates]
    if len(analysis.scales) == 1:
        return sentences(_in_words(rates) for _scale, rates in with_levels)
    return sentences(
        _("{name}: {text}", name=scale_title(scale), text=_in_words(rates))
        for scale, rates in with_levels[:MOST_SCALES]
    )


def _in_words(rates: PassRates) -> str:
    """Return sentences on how many people reached each of a scale's cut scores, and how many were not classified."""
    n, parts = rates.everyone.n, []
    if rates.everyone.no_level == n:
        return _("Nobody could be given a level. Run icc-report score to see what must be settled first.")
    for cut in rates.cuts:
        passed = rates.reached(cut).passed
        numbers = {"count": f"{passed:,}", "share": share_of(passed, n), "cut": cut}
        if cut == rates.cuts[-1]:
            parts.append(_("{count} ({share}) reached “{cut}”", **numbers))
        else:
            parts.append(_("{count} ({share}) reached “{cut}” or higher", **numbers))
    texts = [_("Of the {people} people who sat, {reached}.", people=f"{n:,}", reached=_("; ").join(parts))]
    if no_level := rates.everyone.no_level:
        texts.append(ngettext("{n} person has no level.", "{n} people have no level.", no_level))
    if no_level > (1 - NEARLY_EVERYONE) * n:
        texts.append(_("With so many people still without a level, these are not yet pass rates."))
    return sentences(texts)


def share_of(count: int, people: int) -> str:
    """Return `count` out of `people` as a percentage, which is 0% only for nobody and 100% only for everyone."""
    if 0 < count < people / 100:
        return f"<{percent(0.01)}"
    return f">{percent(0.99)}" if 0 < people - count < people / 100 else percent(count / people)


def what_was_regraded(analysis: Analysis) -> str:
    """Return the summary's sentences on a regrade, or "" if there was none."""
    regrades = [scale.regrade for scale in analysis.scales if scale.regrade]
    if not regrades:
        return ""
    count = len({change.item for each in regrades for change in each.changes})
    changed = ngettext("A regrade changed the rules of {n} item.", "A regrade changed the rules of {n} items.", count)
    return sentences([changed, who_moved(regrades[0]) if len(analysis.scales) == 1 else ""])


def who_moved(regrade: Regrade) -> str:
    """Return the sentence on how many people crossed a cut score in a regrade, or "" if there are no cut scores."""
    if regrade.moved_up is None or regrade.moved_down is None:
        return ""
    if not regrade.moved_up and not regrade.moved_down:
        return _("Nobody moved up or down a level.")
    counts = {"people": f"{regrade.n:,}", "up": f"{regrade.moved_up:,}", "down": f"{regrade.moved_down:,}"}
    return _("Of {people} people, {up} moved to a higher level and {down} to a lower one.", **counts)


def observed_at_cut(rates: PassRates, cut: str) -> dict[str, Any]:
    """Return, for JSON, how many people reached one cut score: overall, by form and by group."""

    def counted(counts: LevelCounts) -> dict[str, int]:
        return rates.reached(cut, counts)._asdict()

    def divided(breakdown: Breakdown) -> dict[str, Any]:
        shown = [{"name": each.name, **counted(each)} for each in breakdown.shown]
        return {"shown": shown, "others": breakdown.others and counted(breakdown.others)}

    return {
        **counted(rates.everyone),
        "by_form": rates.by_form and divided(rates.by_form),
        "by_group": [{"column": each.column, **divided(each)} for each in rates.by_group],
    }


def level_rows(scale: ScaleAnalysis) -> Iterator[dict[str, str | float | None]]:
    """Yield the workbook's rows that count the people at each performance level: overall, by form and by group."""
    rates = scale.pass_rates
    if rates is None:
        return
    groups = [("all", "", rates.everyone)]
    for each in filter(None, (rates.by_form, *rates.by_group)):
        by = each.column or "form"
        groups += [(by, counts.name or "(all items)", counts) for counts in each.shown]
        groups += [(by, "(others)", each.others)] if each.others else []
    levels = [f"below {rates.cuts[0]}", *rates.cuts, "(none)"]
    for by, group, counts in groups:
        for level, people in zip(levels, (*counts.at_level, counts.no_level), strict=True):
            yield {"scale": scale.scale.name, "by": by, "group": group, "level": level, "people": people, "n": counts.n}
