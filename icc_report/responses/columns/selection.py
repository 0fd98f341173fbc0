"""Choose the item columns: those that a bank, a key or the user names, or else those that the file suggests."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from functools import partial
from typing import NamedTuple

from icc_report.core.identity import unused_id
from icc_report.core.items import Item
from icc_report.core.keys import normalize_answer
from icc_report.core.responses.data import NO_COLUMN, SPARE_COLUMNS, TotalCheck
from icc_report.core.responses.exports import Export, ItemColumn
from icc_report.core.responses.layout import Layout
from icc_report.core.responses.options import matches
from icc_report.core.responses.source import ResponseSource
from icc_report.responses.columns.item_columns import classify_columns, header_pattern
from icc_report.responses.columns.names import with_names
from icc_report.responses.columns.pairing import match_items, note_edits
from icc_report.responses.columns.profiles import profile
from icc_report.responses.columns.unnamed_items import infer_items
from icc_report.responses.layouts.tool_marks import NO_MARKS
from icc_report.responses.marking.rules import changes_marks, refuse_unknown_ids
from icc_report.responses.people.person_columns import PersonColumn, find_person_columns, source_table
from icc_report.responses.totals.check import TotalChecker, TotalMatch
from icc_report.responses.totals.maximum import infer_full_marks
from icc_report.responses.totals.questions import ask_about_reversal, ask_about_the_total
from icc_report.responses.vocabulary import is_headed_as_a_total
from icc_report.support.errors import quoted, some, suggest
from icc_report.support.language import N_
from icc_report.support.questions import Reading
from icc_report.support.text import fold

RENAMED = N_("New questions that were renamed, as their ids were already in use")
NOT_IN_THE_BANK = N_("New questions, which the bank lacks, set aside")
OUTSIDE = -1  # stands for the index of a column of totals that is not among the export's columns


class ItemColumnChoice(NamedTuple):
    """The item columns of a file, each with its matching item in a bank or a key."""

    columns: list[ItemColumn]
    known: list[Item | None]  # each column's item in the bank or the key
    shared: list[Item | None]  # each column's item in the old bank that supplies the anchors
    check: TotalCheck | None
    weights: list[float | None]  # the number by which the file's total multiplies each column, if it counts it
    item_like_ids: list[str]  # the ids of columns that look like items, but that the bank or the key leaves out


def choose_items(
    source: ResponseSource,
    export: Export,
    layout: Layout,
    known: Sequence[Item],
    old_items: Sequence[Item],
    person_columns: Sequence[PersonColumn],
    only_known: bool,
) -> ItemColumnChoice:
    """Choose which of the export's columns are items, and check them against the file's total.

    `known` holds the items of the bank or the key, and `old_items` those of the bank that supplies the anchors.
    `person_columns` are never items. They are removed only after ids are assigned, so that options such as --group do
    not change any item's id.
    """
    everything = with_names(export.columns)
    ignored = matching_columns(source, "--ignore", source.options.ignore, everything)
    named = matching_columns(source, "--items", source.options.items, everything)
    taken = {each.column_index for each in person_columns}
    columns = {i: column for i, column in enumerate(everything) if i not in taken}
    items = _known_items(source, export, columns, known)
    shared = _shared_items(source, export, columns, items, old_items)
    candidates = [i for i in columns if i not in ignored and (i in named or not named)]
    sure = {*items, *shared, *_named_exactly(source, everything), *(i for i in columns if columns[i].key)}
    totals = _total_candidates(source, export, columns, sure)
    missing = set(map(normalize_answer, source.options.missing))
    checked = {i: column for i, column in columns.items() if not _is_ignored_total(source, column)}
    checker = TotalChecker(checked | totals, items, missing)
    check = partial(checker.check, list(totals), is_from_a_tool=export.total is not None)

    # A key that only changes some marks, or corrects the file's own key, is not a complete list of the items.
    is_whole_key = sum(bool(item.key) for item in items.values()) > len(columns) / 2
    has_own_keys = any(column.key or column.is_marked_by_version for column in columns.values())
    refines = (any(map(changes_marks, known)) and not is_whole_key) or has_own_keys
    if known and (only_known or not (export.certain or named or refines)):
        # The bank or the key lists the items.
        total_match = check([*items, *shared])
        chosen = [i for i in candidates if i in items or i in shared]
        if not only_known and any(item.key for item in known):
            others = sorted(set(candidates) - {*chosen, *total_match.sums, *totals})
            _ask_about_columns_not_in_key(source, columns, chosen, others)
    elif export.certain:
        # The importer says that every column is an item, so only columns that are sums are left out.
        total_match = check(candidates)
        not_items = {*total_match.sums, *totals} - sure
        chosen = [i for i in candidates if i not in not_items]
    else:
        # The items are those that --items names, or else must be inferred.
        profiles = {i: profile(columns[i], missing) for i in candidates if i not in shared}
        total_match = check({*items, *shared, *classify_columns(columns, profiles, is_survey=False).items})
        if named:
            not_items = {*total_match.sums, *totals, *(i for i in profiles if profiles[i].kind == "text")} - sure
            chosen = [i for i in candidates if i not in not_items]
        else:
            stated = {*items, *shared} & set(candidates)
            chosen = sorted({*infer_items(source, export, checker, total_match, profiles, totals, stated), *stated})
    if not chosen:
        source.refuse(
            "No column seems to hold answers. The table needs a header row of item ids, and then a row for each "
            "person. If it has those, name the item columns with --items."
        )
    _refuse_repeats(source, [columns[i] for i in chosen], list(columns.values()))
    if not only_known and (len(source.options.keys) > 1 or not items.keys() >= set(chosen)):
        # If every column has a stem, an unmatched entry with a stem is another question and not a mistyped id.
        is_worded = all(columns[i].stem for i in chosen)
        by_id = [item for item in known if not (is_worded and item.stem)]
        refuse_unknown_ids(source, by_id, list(items.values()), [columns[i].id for i in chosen])
    if total_match.total not in totals and (total_match.total in ignored or checker.leaves_out(total_match, chosen)):
        total_match = TotalMatch()  # the sum that was found is not the total of the chosen items
    reversed_columns = [columns[i] for i in chosen if i in total_match.reversed and i not in items]
    ask_about_reversal(source, total_match, reversed_columns)
    columns |= _with_inferred_keys(source, export, total_match, columns, items, may_ask=not (named or only_known))
    full_marks = infer_full_marks(source, export, layout, checker, total_match, chosen, shared | items)
    columns |= {i: replace(columns[i], maximum=full) for i, full in full_marks.items() if full}
    worthless = [i for i in chosen if full_marks.get(i) == 0 and i not in items]
    source.note(NO_MARKS, names=[columns[i].header for i in worthless])
    chosen = [i for i in chosen if i not in worthless]

    source.note(N_("Columns left out as asked"), names=[columns[i].header for i in columns if i in ignored])
    ids = {item.id for item in (*known, *old_items)}
    # These columns have the id of a known item, but were not matched to it, so they are new questions.
    new = [i for i in candidates if columns[i].id in ids and i not in items and i not in shared]
    columns |= _renamed(source, columns, sorted(set(new) & set(chosen)), ids)
    source.note(NOT_IN_THE_BANK, names=[columns[i].id for i in sorted(set(new) - set(chosen))])
    corner = [0] if source.options.transpose else []  # this cell heads the item ids, so it is not reported as unused
    unused = sorted(columns.keys() - {*ignored, *chosen, *new, *corner, *worthless})
    source.note(SPARE_COLUMNS, names=[columns[i].header for i in unused])
    note_edits(source, columns, items | shared)
    with_columns = {item.id for item in items.values()}
    source.note(NO_COLUMN, names=[item.id for item in known if item.id not in with_columns and not item.is_out_of_use])
    of_known, of_old = [items.get(i) for i in chosen], [shared.get(i) for i in chosen]
    spare = sorted(set(candidates) - {*chosen, *total_match.sums, *totals}) if known else []
    item_like_ids = _unused_item_like_columns(columns, chosen, spare, missing, export.certain)
    weights = [total_match.weights.get(i) for i in chosen]
    return ItemColumnChoice([columns[i] for i in chosen], of_known, of_old, total_match.check, weights, item_like_ids)


def _unused_item_like_columns(
    columns: Mapping[int, ItemColumn], chosen: Sequence[int], spare: Sequence[int], missing: set[str], certain: bool
) -> list[str]:
    """Return the ids of the `spare` columns that look like items, although the user's bank or key omits them."""
    profiles = {i: profile(columns[i], missing) for i in spare}
    spare = [i for i in spare if profiles[i].may_hold_answers]
    if spare and not certain:
        profiles |= {i: profile(columns[i], missing) for i in chosen}
        classes = classify_columns(columns, dict(sorted(profiles.items())), is_survey=False)
        spare = sorted(set(spare) & set(classes.items))
    return [columns[i].id for i in spare]


def _ask_about_columns_not_in_key(
    source: ResponseSource, columns: Mapping[int, ItemColumn], keyed: Collection[int], others: Sequence[int]
) -> None:
    """Ask the user about columns that the key file omits, if their headers resemble its ids, as Q21 resembles Q20."""
    header_patterns = {header_pattern(columns[i].id) for i in keyed} - {""}
    if rest := [columns[i].id for i in others if header_pattern(columns[i].id) in header_patterns]:
        readings = [
            Reading(
                "They do not count, so leave them out", tuple(word for name in rest for word in ("--ignore", name))
            ),
            Reading("If they count, add a row for each of them to the key."),
        ]
        source.ask(f"These columns look like items, but are not in the key: {some(rest)}.", readings=readings)


def _named_exactly(source: ResponseSource, columns: Sequence[ItemColumn]) -> set[int]:
    """Return the indices of the columns that --items names exactly, rather than by a pattern."""
    names = set(map(fold, source.options.items))
    return {i for i, column in enumerate(columns) if fold(column.header) in names or fold(column.id) in names}


def _total_candidates(
    source: ResponseSource, export: Export, columns: Mapping[int, ItemColumn], sure: Collection[int]
) -> dict[int, ItemColumn]:
    """Return, by index, the columns that may hold people's totals.

    If --map total or the file's importer names a column, it is the only candidate. Otherwise every column with a header
    such as Total is a candidate, unless it is among `sure`, the columns that are known to be items.
    """
    table, rows = source_table(source, export)
    if name := source.options.columns.get("total"):
        (found,) = find_person_columns(source, export, (), "--map total", [name])
        index = OUTSIDE if found.column_index is None else found.column_index
        totals = {index: ItemColumn(found.column.header, found.cells.take(found.rows))}
    elif export.total is not None and table.columns:
        totals = {OUTSIDE: ItemColumn(table.header[export.total], table[export.total].take(rows))}
    else:
        totals = {i: column for i, column in columns.items() if i not in sure and is_headed_as_a_total(column.header)}
    return {i: column for i, column in totals.items() if not source.options.ignores(column.header)}


def _is_ignored_total(source: ResponseSource, column: ItemColumn) -> bool:
    """Return whether a column is a total that --ignore names.

    Other ignored columns stay in the check, because the file's total may still include them.
    """
    return source.options.ignores(column.header) and is_headed_as_a_total(column.header)


def _with_inferred_keys(
    source: ResponseSource,
    export: Export,
    total_match: TotalMatch,
    columns: Mapping[int, ItemColumn],
    known: Mapping[int, Item],
    may_ask: bool,
) -> dict[int, ItemColumn]:
    """Return, by index, each column that had no key and whose key was inferred from people's totals.

    The returned columns have that key set. If `may_ask` is true, also ask the user about totals that contradict the
    items' marks or the keys in the file.
    """
    own = [i for i, key in total_match.keys.items() if Item(key=columns[i].key).has_another_key(key)]
    if may_ask and total_match.check and (own or not total_match.is_met):
        ask_about_the_total(source, export, total_match, [columns[i].id for i in own])
    given = [known[i].id for i, key in total_match.keys.items() if i in known and known[i].has_another_key(key)]
    source.note(N_("Items for which the file’s total follows another key"), names=given)
    found = {i: key for i, key in total_match.keys.items() if not columns[i].key and not (i in known and known[i].key)}
    source.note(N_("Keys that were worked out from the file’s total"), len(found))
    return {i: replace(columns[i], key=key) for i, key in found.items()}


def matching_columns(
    source: ResponseSource, option: str, patterns: Sequence[str], columns: Sequence[ItemColumn]
) -> set[int]:
    """Return the indices of the columns that an option's names or patterns match.

    An exact header or id is taken literally, even if it contains * or ?. It is an error if a pattern matches nothing.
    """
    names = [(fold(column.header), fold(column.id)) for column in columns]
    found = set()
    for pattern in patterns:
        indices = [i for i, own in enumerate(names) if fold(pattern) in own]
        indices = indices or [i for i, own in enumerate(names) if any(fnmatchcase(n, fold(pattern)) for n in own)]
        if not indices and not _is_in_the_header(source, pattern, option):
            hint = suggest(pattern, [column.id for column in columns])
            source.refuse(f"{option} {quoted(pattern)} matches no column. {hint}")
        found.update(indices)
    return found


def _is_in_the_header(source: ResponseSource, pattern: str, option: str) -> bool:
    """Return whether `option` is --ignore and `pattern` matches a header of the whole table or of a key file.

    Such a pattern is not a mistake, even if it matches none of the columns that may be items.
    """
    names = [*source.key_columns, *(source.taken.header if source.taken else ())]
    return option == "--ignore" and any(matches(name, pattern) for name in names)


def _known_items(
    source: ResponseSource, export: Export, columns: Mapping[int, ItemColumn], known: Sequence[Item]
) -> dict[int, Item]:
    """Return, by column index, the item of `known` that matches each column. Unmatched columns are left out.

    The columns of a table without a header may be matched by position. It is an error if no column matches.
    """
    if not known:
        return {}
    items = match_items(source, columns, known)
    if export.headed:
        if not items and any(column.stem for column in columns.values()) and all(item.stem for item in known):
            source.refuse(
                "No question in this file has the wording of an item in the bank or the key. Check that they are for "
                "the same test, or analyse the file without the bank or the key."
            )
        if not items:
            ids = some((item.id for item in known), 3)
            source.refuse(
                f"No column is headed by an item's id, such as {ids}. Make the headers match the ids in the bank or "
                "the key. If each row is an item, pass --transpose."
            )
        return items
    if len(items) == len(known):
        return items
    if len(columns) != len(known):
        source.refuse(
            f"The table has no header and {len(columns):,} answers in each row, but the bank or the key has "
            f"{len(known):,} items. Add a header row of item ids."
        )
    source.note(N_("Columns matched to the items by position"), len(columns))
    return dict(zip(columns, known, strict=True))


def _shared_items(
    source: ResponseSource,
    export: Export,
    columns: Mapping[int, ItemColumn],
    keyed: Mapping[int, Item],
    old_items: Sequence[Item],
) -> dict[int, Item]:
    """Return, by column index, the anchor items: the items of `old_items` that match a column.

    `keyed` has the --key file's item for each column that has one. Such a column is compared by that item's id, and not
    by its own header.
    """
    if not old_items or not (export.headed or keyed):
        return _known_items(source, export, columns, old_items)
    named = {
        i: replace(columns[i], header=item.id, id=item.id, stem=columns[i].stem or item.stem)
        for i, item in keyed.items()
    }
    return match_items(source, {**columns, **named}, old_items)


def _renamed(
    source: ResponseSource, columns: Mapping[int, ItemColumn], new: Sequence[int], ids: set[str]
) -> dict[int, ItemColumn]:
    """Return the columns at the indices `new`, each with an id that no other column or item has."""
    taken = ids | {column.id for column in columns.values()}
    renamed = {i: replace(columns[i], id=unused_id(columns[i].id, taken)) for i in new}
    source.note(RENAMED, names=[column.id for column in renamed.values()])
    return renamed


def _refuse_repeats(source: ResponseSource, chosen: Sequence[ItemColumn], columns: Sequence[ItemColumn]) -> None:
    """Raise an error if several columns have the same id as one of the `chosen` item columns.

    Ids that differ only in letter case are allowed if all of them are items.
    """
    exact = Counter(column.id for column in columns)
    spellings = Counter(fold(column.id) for column in columns)
    chosen_spellings = Counter(fold(column.id) for column in chosen)
    for column in chosen:
        count = spellings[fold(column.id)]
        if exact[column.id] > 1 or count > chosen_spellings[fold(column.id)]:
            source.refuse(
                f"{count} columns are headed {quoted(column.id)}. Each item needs a header of its own, so rename or "
                "remove the extra columns."
            )
