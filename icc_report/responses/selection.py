"""Which columns are items: those that a bank, a key or the user names, or else those that the evidence shows."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from typing import NamedTuple

from icc_report.core.exports import Export, ItemColumn
from icc_report.core.items import Item
from icc_report.core.response_data import NO_COLUMN, SPARE_COLUMNS
from icc_report.core.response_source import ResponseSource
from icc_report.responses.background import Background
from icc_report.responses.evidence import by_evidence
from icc_report.responses.names import match, with_names
from icc_report.support.errors import quoted, some, suggest
from icc_report.support.language import N_
from icc_report.support.text import fold


class Selection(NamedTuple):
    columns: list[ItemColumn]
    known: list[Item | None]  # the item that a bank or a key has for each
    shared: list[Item | None]  # the item that an old bank, which gives the anchors, has for each
    has_a_total: bool


def choose_items(
    source: ResponseSource,
    export: Export,
    known: Sequence[Item],
    old: Sequence[Item],
    background: Sequence[Background],
    only_known: bool,
) -> Selection:
    """The background columns are named with the rest, so that no id depends on them, and then take no part."""
    columns = with_names(export.columns)
    to_ignore = matching(source, "--ignore", source.options.ignore, columns)
    named = matching(source, "--items", source.options.items, columns)
    kept = sorted(set(range(len(columns))) - {each.place for each in background})
    columns = [columns[at] for at in kept]
    ignored = {at for at, was in enumerate(kept) if was in to_ignore}
    open_places = [at for at, was in enumerate(kept) if at not in ignored and (was in named or not named)]
    items = _known_items(source, export, columns, known)
    shared = _shared_items(source, export, columns, items, old)
    has_a_total = False
    if known and (only_known or not (export.certain or named)):
        chosen = [at for at in open_places if at in items or at in shared]
    elif export.certain and export.blank:
        chosen = open_places
    else:
        chosen, has_a_total = by_evidence(source, export, columns, open_places, shared.keys() & open_places)
    if not chosen:
        source.refuse("No column holds answers. Under a header of item ids, give a row a person; or name --items.")
    _refuse_repeats(source, [columns[at] for at in chosen], columns)
    others = set(range(len(columns))) - set(chosen)
    source.note(N_("Columns left out as asked"), names=[columns[at].header for at in sorted(ignored)])
    source.note(SPARE_COLUMNS, names=[columns[at].header for at in sorted(others - ignored)])
    with_columns = {item.id for item in items.values()}
    source.note(NO_COLUMN, names=[item.id for item in known if item.id not in with_columns])
    of_known, of_old = [items.get(at) for at in chosen], [shared.get(at) for at in chosen]
    return Selection([columns[at] for at in chosen], of_known, of_old, has_a_total)


def matching(source: ResponseSource, option: str, patterns: Sequence[str], columns: Sequence[ItemColumn]) -> set[int]:
    """A pattern that is a column's very name means that column, whatever signs it holds."""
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
    """A column that the importer has set aside already may still be ignored."""
    cells = (fold(cell) for row in source.head[:3] for cell in row.cells)
    return option == "--ignore" and any(fnmatchcase(cell, fold(pattern)) for cell in cells)


def _known_items(
    source: ResponseSource, export: Export, columns: Sequence[ItemColumn], known: Sequence[Item]
) -> dict[int, Item]:
    if not known:
        return {}
    items = match(columns, known)
    if export.headed:
        if not items:
            source.refuse(f"No column is headed by an item's id, such as {some((item.id for item in known), 3)}.")
        return items
    if len(items) == len(known):
        return items
    if len(columns) != len(known):
        source.refuse(f"The table has no header and {len(columns):,} answers a row, for {len(known):,} items. Add one.")
    source.note(N_("Columns matched to the items by position"), len(columns))
    return dict(enumerate(known))


def _shared_items(
    source: ResponseSource,
    export: Export,
    columns: Sequence[ItemColumn],
    keyed: Mapping[int, Item],
    old: Sequence[Item],
) -> dict[int, Item]:
    """The old bank's item of each column that has one. Where a key has named a column, that name counts."""
    if not old or not (export.headed or keyed):
        return _known_items(source, export, columns, old)
    named = [
        replace(column, header=keyed[at].id, id=keyed[at].id) if at in keyed else column
        for at, column in enumerate(columns)
    ]
    return match(named, old)


def _refuse_repeats(source: ResponseSource, chosen: Sequence[ItemColumn], columns: Sequence[ItemColumn]) -> None:
    """Two ids may differ in case alone, if both are items."""
    exact = Counter(column.id for column in columns)
    spellings = Counter(fold(column.id) for column in columns)
    chosen_spellings = Counter(fold(column.id) for column in chosen)
    for column in chosen:
        count = spellings[fold(column.id)]
        if exact[column.id] > 1 or count > chosen_spellings[fold(column.id)]:
            source.refuse(f"{count} columns are headed {quoted(column.id)}. The header must name each item once.")
