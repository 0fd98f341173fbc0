"""Build the chapter on what a regrade changed."""

from collections.abc import Iterator

from icc_report import Analysis, Block, Chapter, Heading, Link, Paragraph, ScaleAnalysis, Table
from icc_report.builtin.sections.levels import level_names
from icc_report.internal import STATUS_WORDS, Regrade, RuleChange, who_moved
from icc_report.toolkit import N_, _, brief, decimal, item_link, percent, scale_title

RULES = {"key": N_("Key"), "status": N_("Status"), "points": N_("Points"), "reverse": N_("Scoring")}


def chapter(analysis: Analysis) -> Chapter:
    """Return the chapter on the regrade. It is empty if there was none."""
    blocks: list[Block] = []
    for scale in analysis.scales:
        if scale.regrade:
            with analysis.use_language(scale.scale):
                if len(analysis.scales) > 1:
                    blocks.append(Heading(scale_title(scale)))
                if moves := who_moved(scale.regrade):
                    blocks.append(Paragraph(moves))
                blocks += [_rules(scale.regrade, analysis), _effects(scale.regrade, scale)]
    if blocks:
        intro = _(
            "The same answers are scored here under the old rules and the new. The rest of the report uses the new "
            "rules."
        )
        blocks.insert(0, Paragraph(intro, "intro"))
    return Chapter("regrade", _("The regrade"), blocks)


def _rules(regrade: Regrade, analysis: Analysis) -> Table:
    """Return the table of each key, status, number of points or reversal that changed, with its old and new value."""
    shown = {result.item.id for result in analysis.everything}
    rows: list[list[str | Link]] = [
        [
            item_link(change.item) if change.item in shown else change.item,
            _(RULES[change.rule]),
            _value(change.before, change),
            _value(change.after, change),
        ]
        for change in regrade.changes
    ]
    return Table([_("Item"), _("Rule"), _("Before"), _("After")], rows, _("The rules"), text_columns=4)


def _value(value: str | float | None, change: RuleChange) -> str:
    """Return a rule's old or new value as text. The value is None in a redacted copy."""
    if value is None:
        return _("withheld")
    if change.rule == "reverse":
        return _("reversed") if value else _("not reversed")
    if not isinstance(value, str):
        return brief(value)
    return _(STATUS_WORDS[value]) if change.rule == "status" else "; ".join(value.splitlines())


def _effects(regrade: Regrade, scale: ScaleAnalysis) -> Table:
    """Return the table of the mean, the reliability and the people at each level, before and after the regrade."""
    return Table([_("Figure"), _("Before"), _("After")], list(_effect_rows(regrade, scale)), _("The results"))


def _effect_rows(regrade: Regrade, scale: ScaleAnalysis) -> Iterator[list[str | int]]:
    """Yield a row for each statistic, such as the mean total, with its value before and after the regrade."""
    both = regrade.before, regrade.after
    if all(each.mean is not None for each in both):
        yield [_("Mean total"), *(decimal(each.mean) for each in both)]
        if all(each.maximum for each in both):
            yield [_("Maximum"), *(brief(each.maximum or 0) for each in both)]
        yield [_("Mean, as a share of the maximum"), *(percent((each.mean_percent or 0) / 100) for each in both)]
    title = _("Reliability (alpha)") if regrade.is_alpha else _("Reliability")
    yield [title, *(decimal(each.reliability) for each in both)]
    for cut in reversed(list(regrade.after.cut_totals)):
        if cut in regrade.before.cut_totals:
            yield [_("Total for “{cut}”", cut=cut), *(brief(each.cut_totals[cut]) for each in both)]
    old, new = (each.levels for each in both)
    if old and new and scale.pass_rates:
        levels = zip(level_names(scale.pass_rates.cuts), old.at_level, new.at_level, strict=True)
        for name, before, after in reversed(list(levels)):
            yield [_("People: {level}", level=name), before, after]
        if old.no_level or new.no_level:
            yield [_("People with no level"), old.no_level, new.no_level]
