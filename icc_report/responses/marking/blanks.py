"""Ask the user what blanks and missing-value codes mean, and note how blanks were counted."""

from icc_report.core.responses.data import BLANKS_NOT_GIVEN
from icc_report.responses.marking.context import MarkingContext
from icc_report.support.language import N_
from icc_report.support.questions import Reading


def note_blanks(context: MarkingContext, count: int) -> None:
    """Note for the report how many blanks there were, and whether they counted as wrong or as not given."""
    if context.blank == "wrong":
        context.source.note(N_("Blanks, counted as wrong"), count)
    else:
        context.source.note(BLANKS_NOT_GIVEN, count)


def ask_what_blanks_mean(context: MarkingContext, found: str, line: int) -> None:
    """Ask the user what a blank means, unless --blank or the kind of export has settled it.

    `found` is the sentence that describes the blank.
    """
    if context.blank is None:
        readings = [
            Reading("A blank is a wrong answer", ("--blank", "wrong")),
            Reading("A blank means that the item was not given", ("--blank", "missing")),
        ]
        context.source.ask(found, line=line, readings=readings)


def ask_about_a_code(context: MarkingContext, found: str, code: str, otherwise: str, line: int | None = None) -> None:
    """Ask the user whether a code means no answer.

    `found` is the sentence that describes the code, and `otherwise` is its other possible meaning, such as "a real
    score".
    """
    readings = [Reading("It means no answer", ("--missing", code)), Reading(f"It is {otherwise}", ("--valid", code))]
    context.source.ask(found, line=line, readings=readings)
