"""What the HTML report's script needs, to let a reader review the items."""

from collections.abc import Sequence
from typing import Any

from icc_report.analysis.fingerprint import LEVELS, POINTS, PRINTED, ROUNDING, STILL
from icc_report.bank.decisions import FIELDS, HEADERS, SPELLINGS, UNKNOWN_FLAGS
from icc_report.core.decisions import WORDS
from icc_report.core.grid import normal_weights
from icc_report.core.results import Analysis, ItemResult
from icc_report.documents.decision_words import outcome_word
from icc_report.support import limits
from icc_report.support.language import _


def review_data(analysis: Analysis, with_cards: Sequence[ItemResult]) -> dict[str, Any]:
    """Return the words of reviewing, and the tables by which --decisions reads a file and finds what is stale."""
    ids, version = analysis.bank_digests
    return {
        "ids": ids,
        "version": version,
        "flags": [_flags(result) for result in with_cards],
        "columns": FIELDS,
        "headers": HEADERS,
        "spellings": SPELLINGS,
        "unknownFlags": UNKNOWN_FLAGS,
        "fingerprint": PRINTED.pattern,
        "weights": [round(weight, 9) for weight in normal_weights(POINTS).tolist()],
        "leeway": {"named": STILL * LEVELS, "byPosition": ROUNDING * LEVELS},
        "title": analysis.title,
        "redacted": analysis.redacted,
        "mostName": limits.NAME_CHARACTERS,
        "mostNote": limits.TEXT_CHARACTERS,
        "mostBytes": limits.FILE_BYTES,
        "words": {word: outcome_word(word) for word in WORDS} | _page_words() | _file_words(),
    }


def _flags(result: ItemResult) -> list[Any]:
    """Return an item's id, its flags, those that are open for review, and whether it has responses."""
    to_review = [flag.code for flag in result.open_flags if flag.level == "review"]
    return [result.item.id, [flag.code for flag in result.flags], to_review, bool(result.observed or result.history)]


def _page_words() -> dict[str, str]:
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
        "newFlag": _("This item has a flag that your accept does not cover. Confirm it, or decide again."),
        "noName": _("Type your name, and then save."),
        "whose": _("Is the work in this browser yours?"),
        "workOf": _("It was done under the name {name}."),
        "unnamedWork": _("It was done without a name."),
        "left": _("{left} of {total} left"),
        "noneLeft": _("All decided"),
        "toConfirm": _("{count} to confirm"),
    }


def _file_words() -> dict[str, str]:
    return {
        "saved": _("Decisions and notes saved to {file}: {count}."),
        "nothingToSave": _("There is no decision or note to save yet."),
        "loaded": _("Decisions and notes loaded from {file}: {count}."),
        "loadFile": _("Load {file}?"),
        "notLoaded": _("{file} was not loaded"),
        "tooLarge": _("It is too large for a file of decisions."),
        "workbook": _("It is a workbook. Save it as “CSV UTF-8”, and load that."),
        "notUtf8": _("Its text is not UTF-8. Save it as “CSV UTF-8”, and load that."),
        "noColumns": _("A file of decisions needs the columns id and decision."),
        "emptyFile": _("It holds no decision and no note."),
        "otherBank": _("None of its items is in this report. It seems to be for another bank."),
        "severalReviewers": _("It has several reviewers, such as {first} and {second}. Load a file of your own."),
        "badQuotes": _("Line {line} cannot be read. Check its quotes."),
        "longRow": _("Line {line} has more cells than the header."),
        "leftOut": _("These rows cannot be loaded, and will not be in a file that you save here:"),
        "unknownId": _("Line {line}: this report has no item “{id}”."),
        "noCard": _("Line {line}: “{id}” has no card in this report."),
        "badTime": _("Line {line}: the time cannot be read."),
        "tooLong": _("Line {line}: the note or the name is too long."),
        "repeatedId": _("Line {line}: “{id}” has an earlier row."),
        "unknownWord": _("Line {line}: the decision is “{decision}”. Write accept, revise or reject."),
        "allStale": _(
            "Its items all differ from those here, so it may be for another bank, or another version of this one. "
            "Each decision will wait for you to confirm it."
        ),
        "otherReviewer": _("Its reviewer is {name}. What you load will be saved under your name, {own}."),
        "conflicts": _("The file differs from your work here:"),
        "otherDecision": _("{id}: {own} here, {theirs} in the file"),
        "otherNote": _("{id}: the notes differ"),
        "andMore": _("Further rows: {count}"),
    }
