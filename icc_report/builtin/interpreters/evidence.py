"""The interpreter "evidence" flags the faults that an item's responses show."""

from collections.abc import Iterator

from icc_report import Cutoffs, Flag, Interpreter, ItemAnalysis
from icc_report.builtin.interpreters.consistency import consistency_flags
from icc_report.builtin.interpreters.keys import key_flags
from icc_report.toolkit import N_

CUTOFFS = Cutoffs(limits={"weak": 0.1, "misfit": 0.05, "unused": 0.01}, source="icc-report")


def interpret(result: ItemAnalysis) -> Iterator[Flag]:
    """Yield the flags on an item's key and options, and on its consistency with the other items."""
    assert result.observed is not None
    if result.scale.kind != "survey":  # a survey's key gives the direction of an item, and no answer is wrong
        yield from key_flags(result, result.observed)
    yield from consistency_flags(result, result.observed)


def is_contradicted(result: ItemAnalysis) -> bool:
    """Return whether the responses show a fault, such as a wrong key, that contradicts a good discrimination."""
    # A plugin may have replaced this interpreter, and its limits with it.
    is_replaced = not result.cutoffs["evidence"].limits.keys() >= CUTOFFS.limits.keys()
    if result.observed is None or is_replaced:
        return False
    return any(flag.level == "review" and flag.code != "second-answer" for flag in interpret(result))


INTERPRETER = Interpreter(
    "evidence",
    interpret,
    cutoffs=CUTOFFS,
    needs_responses=True,
    flags={
        "possible-miskey": N_(
            "A wrong option correlates positively with the rest score, and significantly more than the key does."
        ),
        "rival-option": N_(
            "The most chosen option is not the key, correlates positively with the rest score, and is clearly ahead "
            "when its popularity and its correlation are taken together."
        ),
        "second-answer": N_(
            "One wrong option is chosen clearly more often than the other wrong ones. Those who chose it have rest "
            "scores like those who chose the key, and both groups score significantly above everyone else."
        ),
        "below-chance": N_(
            "Significantly fewer chose the key than guessing gives, and the item-rest correlation is below {weak} and "
            "too low for a hard but sound item."
        ),
        "at-chance": N_(
            "The options are chosen about equally often, and the item-rest correlation is below {weak} and too low "
            "for a hard but sound item."
        ),
        "opposed-items": N_(
            "Two or more items correlate positively with each other and negatively with the other items, each beyond "
            "chance."
        ),
        "weak-item-rest": N_(
            "The item-rest correlation is below {weak}. It is a note if that may be chance, or if the item’s curve is "
            "steep enough and predicts a similarly low value."
        ),
        "misfit": N_(
            "The test of fit is significant at 1%, allowing for the number of items, and RMSD reaches {misfit}."
        ),
        "unused-option": N_("A wrong option’s share is below {unused}."),
    },
)
