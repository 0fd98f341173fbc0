"""The data that the HTML report's script needs so that a reader can review the items."""

from collections.abc import Sequence
from typing import Any

from icc_report.analysis.review import outcomes
from icc_report.analysis.review.fingerprint import (
    CURVE_POINTS,
    FINGERPRINT_PATTERN,
    HEIGHT_STEPS,
    LARGEST_IGNORED_MOVEMENT,
    ROUNDING,
    former_key_checksum,
)
from icc_report.bank import decisions
from icc_report.core.decisions import DECISION_WORDS
from icc_report.core.grid import normal_weights
from icc_report.core.item_results import ItemResult
from icc_report.core.results import Analysis
from icc_report.documents.decision_words import outcome_word
from icc_report.support import limits
from icc_report.support.language import _
from icc_report.support.tables.read import HEADER_DEPTH, WHOLE
from icc_report.support.text import CONTROL, fold


def review_data(analysis: Analysis, with_cards: Sequence[ItemResult]) -> dict[str, Any]:
    """Return the items, texts and rules that the page needs for reviewing.

    The rules are those by which --decisions reads a file and finds stale decisions, so the page reads a file in the
    same way.
    """
    ids, version = analysis.bank_digests
    is_whole = len(analysis.everything) == analysis.bank_size
    positions = outcomes.by_position([result.item for result in analysis.everything]) if is_whole else {}
    return {
        "ids": ids,
        "version": version,
        "isWhole": is_whole,
        "items": [_item(result, analysis) for result in with_cards],
        "positions": {name: [item.id for item in items] for name, items in positions.items()},
        "columns": decisions.FIELDS,
        "singleColumns": decisions.SINGLE,
        "joinedColumns": decisions.JOINED,
        "headers": decisions.HEADERS,
        "headerDepth": HEADER_DEPTH,
        "spellings": decisions.SPELLINGS,
        "withdrawal": decisions.WITHDRAWAL,
        "unknownFlags": decisions.UNKNOWN_FLAGS,
        "patterns": _patterns(),
        "weights": [round(weight, 9) for weight in normal_weights(CURVE_POINTS).tolist()],
        "leeway": {"named": LARGEST_IGNORED_MOVEMENT * HEIGHT_STEPS, "byPosition": ROUNDING * HEIGHT_STEPS},
        "title": analysis.title,
        "redacted": analysis.redacted,
        "mostName": limits.NAME_CHARACTERS,
        "mostNote": limits.TEXT_CHARACTERS,
        "mostBytes": limits.FILE_BYTES,
        "words": {word: outcome_word(word) for word in (*DECISION_WORDS, "none")} | _page_words() | _file_words(),
    }


def _item(result: ItemResult, analysis: Analysis) -> list[Any]:
    """Return what the page's script needs to know of one item, as a list.

    The list holds the item's id, the codes of all its flags, and the code and title of each open flag for review. Then
    come the codes of the flags that it would have without responses (only if it needs review), and its key's checksum
    as version 0.2.0 computed it.
    """
    item = result.item
    to_review = [(fold(flag.code), flag.title) for flag in result.open_flags if flag.level == "review"]
    covered = outcomes.flags_without_responses(result, analysis.registry) if to_review else set()
    flags = [fold(flag.code) for flag in result.flags]
    return [item.id, flags, to_review, sorted(covered), item.key and former_key_checksum(item)]


def _patterns() -> dict[str, str]:
    """Return the regular expressions that --decisions uses, in JavaScript's syntax."""
    whole_cell = {
        "fingerprint": FINGERPRINT_PATTERN,
        "time": decisions.TIME,
        "whole": WHOLE,
        "numberOrDate": outcomes.NUMBER_OR_DATE,
        "dateWithMonth": outcomes.DATE_WITH_MONTH,
        "safeNumber": outcomes.SAFE_NUMBER,
    }
    part_of_cell = {"flagCode": decisions.FLAG_CODE, "lineBreak": decisions.LINE_BREAK, "control": CONTROL}
    patterns = {name: f"^(?:{each.pattern})$" for name, each in whole_cell.items()}
    patterns |= {name: each.pattern for name, each in part_of_cell.items()}
    return {name: pattern.replace(r"[^\W\d]", r"\p{L}") for name, pattern in patterns.items()}


def _page_words() -> dict[str, str]:
    """Return the translated texts of the controls for reviewing."""
    return {
        "start": _("Review items"),
        "stop": _("Stop reviewing"),
        "comment": _("Comment"),
        "clear": _("Clear"),
        "undo": _("Undo"),
        "controls": _("Your decision on {id}"),
        "note": _("Note on {id}"),
        "sign": _("You decided: {decision}"),
        "stale": _("Your review ({decision}) was of another version of this item. It counts here once you confirm it."),
        "newFlag": _("You accepted this item without the flag “{flag}”. Confirm, or decide again."),
        "noName": _("Type your name, and then save."),
        "whose": _("Is the work in this browser yours?"),
        "workOf": _("It was done under the name {name}."),
        "unnamedWork": _("It was done without a name."),
        "left": _("{left} of {total} left"),
        "noneLeft": _("All decided"),
        "toConfirm": _("{count} to confirm"),
    }


def _file_words() -> dict[str, str]:
    """Return the translated messages about saving and loading a file of decisions."""
    return {
        "saved": _("Decisions and notes saved to {file}: {count}."),
        "nothingToSave": _("There is no decision or note to save yet."),
        "loaded": _("Decisions and notes loaded from {file}: {count}."),
        "loadFile": _("Load {file}?"),
        "notLoaded": _("{file} was not loaded"),
        "tooLarge": _("It is too large for a file of decisions."),
        "workbook": _("It is a workbook. Save it as “CSV UTF-8”, and load that."),
        "notUtf8": _("Its text is not UTF-8. Save it as “CSV UTF-8”, and load that."),
        "guessedText": _("Its text is not UTF-8. If “{sample}” looks wrong, save it as “CSV UTF-8”, and load that."),
        "noColumns": _("A file of decisions needs the columns id and decision."),
        "emptyFile": _("It holds no decision and no note."),
        "otherBank": _("None of its items is in this report. It seems to be for another bank."),
        "severalReviewers": _(
            "It has several reviewers, such as {first} and {second}. Type your name as it is there, and load it again."
        ),
        "badQuotes": _("Line {line} cannot be read. Check its quotes."),
        "longRow": _("Line {line} has more cells than the header."),
        "leftOut": _("These rows cannot be loaded, and will not be in a file that you save here:"),
        "unknownId": _("Line {line}: this report has no item “{id}”."),
        "twoColumns": _("Line {line} has two columns for the decision or the reviewer."),
        "badTime": _("Line {line}: the time cannot be read."),
        "tooLong": _("Line {line}: the note or the name is too long."),
        "twoDecisions": _("Line {line}: another row with the same time disagrees on “{id}”, so it is left undecided."),
        "unknownWord": _("Line {line}: the decision is “{word}”. Write accept, revise or reject."),
        "allStale": _(
            "Its items all differ from those here, so it may be for another bank, or another version of this one. "
            "Each decision will wait for you to confirm it."
        ),
        "otherReviewer": _("Its reviewer is {name}. What you load will be saved under your name, {own}."),
        "conflicts": _("The file differs from your work here:"),
        "otherDecision": _("{id}: {own} here, {theirs} in the file"),
        "otherNote": _("{id}: the notes differ"),
        "fileIsLater": _("{difference} (yours is earlier)"),
        "fileIsEarlier": _("{difference} (yours is later)"),
        "andMore": _("Further rows: {count}"),
    }
