"""Flag local dependence: items that correlate more than ability explains."""

import math
from collections.abc import Iterator

from icc_report import Flag, Interpreter, ItemAnalysis
from icc_report.builtin.statistics.dimensions.residuals import CUTOFFS
from icc_report.toolkit import N_, Z_95, Twins, _, decimal, rounded, some_of


def interpret(result: ItemAnalysis) -> Iterator[Flag]:
    """Yield the flags for an item that nearly duplicates another, or that depends on others.

    If two items depend only on each other, both get the same sentence, so the report lists them in one row.
    """
    assert result.observed is not None
    if twins := result.observed.twins:
        yield _duplicate_flag(twins)
    if not (pairs := result.observed.dependent_on):
        return
    strongest, limits = pairs[0].adjusted, result.cutoffs["dependence"].limits
    is_sure = strongest - Z_95 / math.sqrt(pairs[0].n) > limits["dependent"]
    if len(pairs) == 1:
        first, second = pairs[0].items
        text = _(
            "{first} and {second} go together more than ability explains (adjusted Q3 {value}).",
            first=first,
            second=second,
            value=decimal(strongest),
        )
    else:
        partners = [name for pair in pairs for name in pair.items if name != result.item.id]
        text = _(
            "It goes together with {items} more than ability explains (adjusted Q3 up to {value}).",
            items=some_of(partners),
            value=decimal(strongest),
        )
    yield Flag(
        "local-dependence",
        "review" if is_sure and rounded(strongest) >= limits["strong"] else "note",
        text,
        _(
            "See whether they share a passage, or whether one reveals the answer to another. If so, mark them as one "
            "item or drop one."
        ),
        title=_("Items that overlap"),
        severity=25 + strongest,
    )


def _duplicate_flag(twins: Twins) -> Flag:
    """Return the flag for two items that nearly duplicate each other."""
    text = _(
        "{first} and {second} nearly repeat each other: they correlate {value}, where the other items would predict "
        "{expected}. These two items dominate the scale, which distorts all its curves.",
        first=twins.items[0],
        second=twins.items[1],
        value=decimal(twins.correlation),
        expected=decimal(twins.expected),
    )
    action = _("Drop one of the two, and calibrate again.")
    return Flag("local-dependence", "review", text, action, title=_("Items that overlap"), severity=90)


INTERPRETER = Interpreter(
    "dependence",
    interpret,
    cutoffs=CUTOFFS,
    needs_responses=True,
    flags={
        "local-dependence": N_(
            "Its adjusted Q3 with another item is above {dependent}, and beyond chance. That is only a note if Q3 is "
            "below {strong}, or if its 95% interval reaches down to {dependent}. Two items that correlate far more "
            "than the others predict are flagged too."
        )
    },
)
