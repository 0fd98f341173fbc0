"""Build the table in the chapter "Method" that says when each flag is raised."""

from collections import Counter
from collections.abc import Sequence

from icc_report.core.blocks import Table
from icc_report.core.plugins.hooks import DRIFT, MISKEY, NO_PARAMETERS, NO_RESPONSES, Cutoffs, Model
from icc_report.core.results import Analysis
from icc_report.support.language import FIELD, N_, _, brief, heading

# A rule that flagged no item is headed by its code, in words. This line puts those headings in the catalogues.
N_("Extreme difficulty"), N_("Weak item rest"), N_("Misfit")


def with_limits(text: str, cutoffs: Cutoffs) -> str:
    """Translate `text`, and replace each field such as {weak} with the limit of that name in `cutoffs`."""
    return _(text, **{name: brief(limit) for name, limit in cutoffs.limits.items()})


def flag_rules(analysis: Analysis, models: Sequence[Model]) -> Table | None:
    """Return the table of rules, or None if it has no rows.

    A rule that flagged no item is listed only if the bank has changed a limit that the rule uses.
    """
    rules = {
        NO_PARAMETERS: _(
            "No curve can be estimated from its responses. It is a note if everyone has the highest score."
        ),
        NO_RESPONSES: _("The file of responses has no answers to it. It is a note if most of the bank was not given."),
        DRIFT: _(
            "Its curve has moved since its last sitting, by the rule for drift in a link: more than chance and the "
            "other items explain. It is a note if the item has been stable since, or is out of use."
        ),
    }
    changed = set()
    for name, interpreter in analysis.registry.interpreters.items():
        cutoffs = analysis.cutoffs[name]
        for code, rule in interpreter.flags.items():
            rules[code] = with_limits(rule, cutoffs)
            is_changed = any(
                cutoffs.limits.get(each) != interpreter.cutoffs.limits.get(each) for each in FIELD.findall(rule)
            )
            if is_changed and (analysis.has_evidence or not interpreter.needs_responses):
                changed.add(code)
    rules |= {code: _(rule) for model in models for code, rule in model.flags.items()}

    if analysis.has_fault_probabilities:
        rules[MISKEY] = _(
            "The probability of a wrong key is at least 50%, or 25% for a note. It is estimated by empirical Bayes, "
            "from who chose what and from what is usual among this test’s items. Any other flag that chance can "
            "raise is a note, unless the item is more likely faulty than sound or has 1,000 responses."
        )

    flags = [flag for result in analysis.all_flagged for flag in result.flags]
    counts = Counter(flag.code for flag in flags)
    rows = []
    for code, rule in rules.items():
        if counts[code] or code in changed:
            titles = dict.fromkeys(flag.title for flag in flags if flag.code == code)
            rows.append([" / ".join(titles) or heading(code), rule, f"{counts[code]:,}"])
    return Table([_("Flag"), _("Raised when"), _("Items")], rows, text_columns=2) if rows else None
