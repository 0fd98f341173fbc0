"""Match each column to an item of a bank or a key, by the rule in `core.identity`."""

import re
from collections.abc import Mapping, Sequence

from icc_report.core.identity import Pairing
from icc_report.core.items import Item
from icc_report.core.responses.exports import ItemColumn
from icc_report.core.responses.source import ResponseSource
from icc_report.core.wording import Wording
from icc_report.responses.layouts.header_maximums import without_maximum
from icc_report.support.errors import some
from icc_report.support.language import N_
from icc_report.support.questions import Reading
from icc_report.support.tables.cells import ABSENT
from icc_report.support.tables.read import whole_numbers
from icc_report.support.text import fold

EDITED = N_("Questions whose wording differs from that in the bank or the key")
MOST_SHOWN, LONGEST_SHOWN = 3, 200  # the conflicts that a message shows, and the characters of each stem


def match_items(source: ResponseSource, columns: Mapping[int, ItemColumn], items: Sequence[Item]) -> dict[int, Item]:
    """Return the matching item of each column that has one, by the column's index.

    If the ids and the wording suggest different matches, the user is asked, unless --match has settled it.
    """
    choice, column_indices, own = source.options.match, list(columns), list(columns.values())
    id_matches = _matches_by_id(own, items)
    questions = [
        _as_an_item(column, i in id_matches and (choice != "wording" or not column.stem))
        for i, column in enumerate(own)
    ]
    pairing = Pairing(items, questions, id_matches)
    pairs = dict(pairing.pairs)
    ignored = {i for i, column in enumerate(own) if any(map(source.options.ignores, (column.header, column.id)))}
    conflicts = {i: item_index for i, item_index in pairing.conflicts().items() if i not in ignored}
    by_id = {i: item_index for i, item_index in conflicts.items() if id_matches.get(i) == item_index}
    if choice == "id":
        pairs |= by_id
    elif conflicts and not choice:
        conflicting = [(own[i], items[item_index]) for i, item_index in conflicts.items()]
        _ask_how_to_match(source, conflicting, has_ids=bool(by_id), has_pairs=bool(pairs))
    return {column_indices[i]: items[item_index] for i, item_index in sorted(pairs.items())}


def note_edits(source: ResponseSource, columns: Mapping[int, ItemColumn], items: Mapping[int, Item]) -> None:
    """Note for the report which items have a different stem or different options in the file."""
    both = ((Wording(_as_an_item(columns[i], False)), Wording(item)) for i, item in items.items() if columns[i].stem)
    source.note(EDITED, names=[old.item.id for new, old in both if {*old.differences(new)} - {"key"}])


def _ask_how_to_match(
    source: ResponseSource, conflicts: Sequence[tuple[ItemColumn, Item]], has_ids: bool, has_pairs: bool
) -> None:
    """Stop and ask the user whether columns are to be matched by id or by wording."""
    lines = [
        "By their ids and wording, it is not clear which items of the bank or the key these questions are: "
        f"{some(each.id for each, _ in conflicts)}."
    ]
    for column, item in conflicts[:MOST_SHOWN]:
        lines += [f"  {column.id} is {column.stem[:LONGEST_SHOWN]!r}", f"  {item.id} was {item.stem[:LONGEST_SHOWN]!r}"]
    by_id = [Reading("Match by id, because the questions were only reworded", ("--match", "id"))] if has_ids else []
    by_wording = (
        Reading("Match by wording, and treat a question without a match as new", ("--match", "wording"))
        if has_pairs
        else Reading("This is another test. Analyse it without that bank or key.")
    )
    one_by_one = Reading(
        "If only some are the same questions, copy their new wording into their stems in the bank or the key."
    )
    source.stop_to_ask("\n".join(lines), [*by_id, by_wording, one_by_one])


def _as_an_item(column: ItemColumn, keeps_its_id: bool) -> Item:
    """Return a column as an `Item`, so that it can be compared with the items of a bank or a key.

    The item has the column's id only if `keeps_its_id` is true. An id that no known item has says nothing about which
    item the column is.
    """
    name = column.id if keeps_its_id else ""
    if not column.stem:
        return Item(name)
    options = {text: text for text in column.offered or column.listed}
    return Item(name, stem=column.stem, options=options, key=_key_of(column))


def _key_of(column: ItemColumn) -> str:
    """Return the right answer that the file states for a column, or else the only answer with full marks, or ""."""
    if column.key or column.answers is None or column.marks is None or not (highest := column.marks.highest()):
        return column.key
    best = column.answers.take(column.marks.numbers() == max(highest, column.maximum or 0)).counts.keys() - {"", ABSENT}
    return best.pop() if len(best) == 1 else ""


def normalize_id(name: str) -> str:
    """Return an id in a form in which Q 3, q03 and Q3 are equal, but Q1.1 and Q11 are not."""
    parts = re.findall(r"\d+|[^\W\d_]+", fold(whole_numbers([name.strip()])[0]))
    return " ".join(part.lstrip("0") or "0" for part in parts)


def _matches_by_id(columns: Sequence[ItemColumn], items: Sequence[Item]) -> dict[int, int]:
    """Return, by column index, the index of the item whose id matches the column's header.

    Exact matches are made first, and looser spellings afterwards.
    """
    headers, ids = [column.header for column in columns], [item.id for item in items]
    loose = [normalize_id(column.id) for column in columns]
    spellings = [
        (headers, [name.strip() for name in ids]),
        (list(map(fold, headers)), list(map(fold, ids))),
        (list(map(without_maximum, headers)), ids),
        (loose, list(map(normalize_id, ids))),
        (loose, [normalize_id(f"Q{name}") for name in ids]),
    ]
    found: dict[int, int] = {}
    for of_columns, of_items in spellings:
        taken = set(found.values())
        free = {name: j for j, name in reversed(list(enumerate(of_items))) if name and j not in taken}
        for i, name in enumerate(of_columns):
            if i not in found and name in free:
                found[i] = free.pop(name)
    return found
