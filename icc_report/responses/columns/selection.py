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
from icc_report.core.responses.options import matches
from icc_report.core.responses.source import ResponseSource
from icc_report.responses.columns.item_columns import shape, sort_columns
from icc_report.responses.columns.names import with_names
from icc_report.responses.columns.pairing import match, note_edits
from icc_report.responses.columns.profiles import profile
from icc_report.responses.columns.unnamed_items import found_items
from icc_report.responses.marking.rules import changes_marks, refuse_unknown_ids
from icc_report.responses.people.person_columns import Background, find_background, table_behind
from icc_report.responses.totals.check import Checker, Finding
from icc_report.responses.totals.questions import ask_about_reversal, ask_about_the_total
from icc_report.responses.vocabulary import is_headed_as_a_total
from icc_report.support.errors import quoted, some, suggest
from icc_report.support.language import N_
from icc_report.support.questions import Reading
from icc_report.support.text import fold

RENAMED = N_("New questions that are renamed, as other items have their ids")
NOT_IN_THE_BANK = N_("New questions, which the bank lacks, set aside")
OUTSIDE = -1  # the index that is used for a total which is not among the export's columns


class Selection(NamedTuple):
    """The item columns of a file, each with its matching item in a bank or a key."""

    columns: list[ItemColumn]
    known: list[Item | None]  # each column's item in the bank or the key
    shared: list[Item | None]  # each column's item in the old bank that supplies the anchors
    check: TotalCheck | None
    like_items: list[str]  # the ids of columns that look like items, but that the bank or the key leaves out


def choose_items(
    source: ResponseSource,
    export: Export,
    known: Sequence[Item],
    old: Sequence[Item],
    background: Sequence[Background],
    only_known: bool,
) -> Selection:
    """Choose which of the export's columns are items, and check them against the file's total.

    `known` holds the items of the bank or the key, and `old_items` those of the bank that supplies the anchors.
    `person_columns` are never items. They are removed only after ids are assigned, so that options such as --group do
    not change any item's id.
    """
    everything = with_names(export.columns)
    ignored = matching(source, "--ignore", source.options.ignore, everything)
    named = matching(source, "--items", source.options.items, everything)
    taken = {each.place for each in background}
    columns = {at: column for at, column in enumerate(everything) if at not in taken}
    items = _known_items(source, export, columns, known)
    shared = _shared_items(source, export, columns, items, old)
    free = [at for at in columns if at not in ignored and (at in named or not named)]
    sure = {*items, *shared, *_named_in_full(source, everything), *(at for at in columns if columns[at].key)}
    totals = _totals(source, export, columns, sure)
    missing = set(map(normalize_answer, source.options.missing))
    checked = {at: column for at, column in columns.items() if not _is_unchecked(source, column)}
    checker = Checker(checked | totals, items, missing)
    check = partial(checker.check, list(totals), is_a_tools=export.total is not None)

    # A key that only changes some marks, or corrects the file's own key, is not a complete list of the items.
    is_whole_key = sum(bool(item.key) for item in items.values()) > len(columns) / 2
    has_own_keys = any(column.key or column.is_marked_by_version for column in columns.values())
    refines = (any(map(changes_marks, known)) and not is_whole_key) or has_own_keys
    if known and (only_known or not (export.certain or named or refines)):
        finding = check([*items, *shared])
        chosen = [at for at in free if at in items or at in shared]
        if not only_known and any(item.key for item in known):
            _ask_about_the_rest(source, columns, chosen, sorted(set(free) - {*chosen, *finding.sums, *totals}))
    elif export.certain:
        finding = check(free)
        no_items = {*finding.sums, *totals} - sure
        chosen = [at for at in free if at not in no_items]
    else:
        profiles = {at: profile(columns[at], missing) for at in free if at not in shared}
        finding = check({*items, *shared, *sort_columns(columns, profiles, is_survey=False).items})
        if named:
            no_items = {*finding.sums, *totals, *(at for at in profiles if profiles[at].kind == "text")} - sure
            chosen = [at for at in free if at not in no_items]
        else:
            stated = {*items, *shared} & set(free)
            chosen = sorted({*found_items(source, export, checker, finding, profiles, totals, stated), *stated})
    if not chosen:
        source.refuse(
            "No column seems to hold answers. The table needs a header row of item ids, and then a row for each "
            "person. If it has those, name the item columns with --items."
        )
    _refuse_repeats(source, [columns[at] for at in chosen], list(columns.values()))
    if not only_known and (len(source.options.keys) > 1 or not items.keys() >= set(chosen)):
        # If every column has a stem, an unmatched entry with a stem is another question and not a mistyped id.
        is_worded = all(columns[at].stem for at in chosen)
        by_id = [item for item in known if not (is_worded and item.stem)]
        refuse_unknown_ids(source, by_id, list(items.values()), [columns[at].id for at in chosen])
    if finding.total not in totals and (finding.total in ignored or checker.leaves_out(finding, chosen)):
        finding = Finding()  # the sum that was found is not the total of the chosen items
    ask_about_reversal(source, finding, [columns[at] for at in chosen if at in finding.reversed and at not in items])
    columns |= _with_the_totals_keys(source, export, finding, columns, items, may_ask=not (named or only_known))

    source.note(N_("Columns left out as asked"), names=[columns[at].header for at in columns if at in ignored])
    ids = {item.id for item in (*known, *old)}
    # These columns have the id of a known item, but were not matched to it, so they are new questions.
    new = [at for at in free if columns[at].id in ids and at not in items and at not in shared]
    columns |= _renamed(source, columns, sorted(set(new) & set(chosen)), ids)
    source.note(NOT_IN_THE_BANK, names=[columns[at].id for at in sorted(set(new) - set(chosen))])
    corner = [0] if source.options.transpose else []  # this cell heads the item ids, so it is not reported as unused
    unused = sorted(columns.keys() - {*ignored, *chosen, *new, *corner})
    source.note(SPARE_COLUMNS, names=[columns[at].header for at in unused])
    note_edits(source, columns, items | shared)
    with_columns = {item.id for item in items.values()}
    source.note(NO_COLUMN, names=[item.id for item in known if item.id not in with_columns and not item.is_out_of_use])
    of_known, of_old = [items.get(at) for at in chosen], [shared.get(at) for at in chosen]
    spare = sorted(set(free) - {*chosen, *finding.sums, *totals}) if known else []
    like_items = _like_items(columns, chosen, spare, missing, export.certain)
    return Selection([columns[at] for at in chosen], of_known, of_old, finding.check, like_items)


def _like_items(
    columns: Mapping[int, ItemColumn], chosen: Sequence[int], spare: Sequence[int], missing: set[str], certain: bool
) -> list[str]:
    """Return the ids of the unused columns that would have been items without the bank or the key."""
    profiles = {at: profile(columns[at], missing) for at in spare}
    spare = [at for at in spare if profiles[at].may_hold_answers]
    if spare and not certain:
        profiles |= {at: profile(columns[at], missing) for at in chosen}
        spare = sorted(set(spare) & set(sort_columns(columns, dict(sorted(profiles.items())), is_survey=False).items))
    return [columns[at].id for at in spare]


def _ask_about_the_rest(
    source: ResponseSource, columns: Mapping[int, ItemColumn], keyed: Collection[int], others: Sequence[int]
) -> None:
    """Ask the user about columns that are missing from the key, although their headers look like its ids."""
    shapes = {shape(columns[at].id) for at in keyed} - {""}
    if rest := [columns[at].id for at in others if shape(columns[at].id) in shapes]:
        readings = [
            Reading(
                "They do not count, so leave them out", tuple(word for name in rest for word in ("--ignore", name))
            ),
            Reading("If they count, add a row for each of them to the key."),
        ]
        source.ask(f"These columns look like items, but are not in the key: {some(rest)}.", readings=readings)


def _named_in_full(source: ResponseSource, columns: Sequence[ItemColumn]) -> set[int]:
    """Return the indices of the columns that --items names exactly, rather than by a pattern."""
    names = set(map(fold, source.options.items))
    return {at for at, column in enumerate(columns) if fold(column.header) in names or fold(column.id) in names}


def _totals(
    source: ResponseSource, export: Export, columns: Mapping[int, ItemColumn], sure: Collection[int]
) -> dict[int, ItemColumn]:
    """Return the candidates for the total column, by index.

    The column that --map total or the tool names is the only candidate. Otherwise every column with a header such as
    Total is one, unless it is among `sure`, the columns that are known to be items.
    """
    if name := source.options.columns.get("total"):
        (found,) = find_background(source, export, (), "--map total", [name])
        index = OUTSIDE if found.place is None else found.place
        return {index: ItemColumn(found.column.header, found.cells.take(found.rows))}
    table, rows = table_behind(source, export)
    if export.total is not None and table.columns:
        totals = {OUTSIDE: ItemColumn(table.header[export.total], table[export.total].take(rows))}
    else:
        totals = {
            at: column for at, column in columns.items() if at not in sure and is_headed_as_a_total(column.header)
        }
    return {at: column for at, column in totals.items() if not source.options.ignores(column.header)}


def _is_unchecked(source: ResponseSource, column: ItemColumn) -> bool:
    """Return whether a column is a total that --ignore names.

    Other ignored columns stay in the check, because the file's total may still include them.
    """
    return source.options.ignores(column.header) and is_headed_as_a_total(column.header)


def _with_the_totals_keys(
    source: ResponseSource,
    export: Export,
    finding: Finding,
    columns: Mapping[int, ItemColumn],
    known: Mapping[int, Item],
    may_ask: bool,
) -> dict[int, ItemColumn]:
    """Return the columns that lacked a key, each with the key that was inferred from the total.

    If `may_ask` is true, also ask the user about a total that contradicts the items or the file's own key.
    """
    own = [at for at, key in finding.keys.items() if Item(key=columns[at].key).has_another_key(key)]
    if may_ask and finding.check and (own or not finding.is_met):
        ask_about_the_total(source, export, finding, [columns[at].id for at in own])
    given = [known[at].id for at, key in finding.keys.items() if at in known and known[at].has_another_key(key)]
    source.note(N_("Items for which the file’s total follows another key"), names=given)
    found = {at: key for at, key in finding.keys.items() if not columns[at].key and not (at in known and known[at].key)}
    source.note(N_("Keys that were worked out from the file’s total"), len(found))
    return {at: replace(columns[at], key=key) for at, key in found.items()}


def matching(source: ResponseSource, option: str, patterns: Sequence[str], columns: Sequence[ItemColumn]) -> set[int]:
    """Return the indices of the columns that an option's names or patterns match.

    An exact header or id is taken literally, even if it contains * or ?. It is an error if a pattern matches nothing.
    """
    names = [(fold(column.header), fold(column.id)) for column in columns]
    found = set()
    for pattern in patterns:
        places = [at for at, own in enumerate(names) if fold(pattern) in own]
        places = places or [at for at, own in enumerate(names) if any(fnmatchcase(n, fold(pattern)) for n in own)]
        if not places and not _is_in_the_header(source, pattern, option):
            hint = suggest(pattern, [column.id for column in columns])
            source.refuse(f"{option} {quoted(pattern)} matches no column. {hint}")
        found.update(places)
    return found


def _is_in_the_header(source: ResponseSource, pattern: str, option: str) -> bool:
    """Return whether --ignore names a column of the key, or one that the importer has already set aside."""
    names = [*source.key_columns, *(source.taken.header if source.taken else ())]
    return option == "--ignore" and any(matches(name, pattern) for name in names)


def _known_items(
    source: ResponseSource, export: Export, columns: Mapping[int, ItemColumn], known: Sequence[Item]
) -> dict[int, Item]:
    """Return the matching item of each column, by index. A table without a header may be matched by position."""
    if not known:
        return {}
    items = match(source, columns, known)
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
    old: Sequence[Item],
) -> dict[int, Item]:
    """Return the old bank's item for each column that has one.

    A column that the key has matched is looked up under the id that it has in the key.
    """
    if not old or not (export.headed or keyed):
        return _known_items(source, export, columns, old)
    named = {
        at: replace(columns[at], header=item.id, id=item.id, stem=columns[at].stem or item.stem)
        for at, item in keyed.items()
    }
    return match(source, {**columns, **named}, old)


def _renamed(
    source: ResponseSource, columns: Mapping[int, ItemColumn], new: Sequence[int], ids: set[str]
) -> dict[int, ItemColumn]:
    """Return the columns at the indices `new`, each with an id that no other column or item has."""
    taken = ids | {column.id for column in columns.values()}
    renamed = {at: replace(columns[at], id=unused_id(columns[at].id, taken)) for at in new}
    source.note(RENAMED, names=[column.id for column in renamed.values()])
    return renamed


def _refuse_repeats(source: ResponseSource, chosen: Sequence[ItemColumn], columns: Sequence[ItemColumn]) -> None:
    """Raise an error if an item's id heads several columns.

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
