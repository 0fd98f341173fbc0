"""Which columns are items: those that a bank, a key or the user names, or else those that the evidence shows."""

from collections import Counter
from collections.abc import Sequence
from fnmatch import fnmatchcase

from icc_report.core.exports import Export, ItemColumn
from icc_report.core.items import Item
from icc_report.core.response_source import ResponseSource
from icc_report.responses.families import shape, sort_columns
from icc_report.responses.names import match, with_names
from icc_report.responses.profiles import profile
from icc_report.responses.totals import find_totals, sampled
from icc_report.responses.values import plain
from icc_report.support.errors import quoted, some, suggest
from icc_report.support.language import N_
from icc_report.support.text import fold


def choose_items(
    source: ResponseSource, export: Export, known: Sequence[Item], only_known: bool
) -> list[tuple[ItemColumn, Item | None]]:
    """Each with the item that a bank or a key has for it."""
    columns = with_names(export.columns)
    ignored = matching(source, "--ignore", source.options.ignore, columns)
    named = matching(source, "--items", source.options.items, columns)
    open_places = [at for at in range(len(columns)) if at not in ignored and (at in named or not named)]
    items = _known_items(source, export, columns, known)
    if known and (only_known or not (export.certain or named)):
        chosen = [at for at in open_places if at in items]
    elif export.certain:
        chosen = open_places
    else:
        chosen = _by_evidence(source, export, columns, open_places)
    if not chosen:
        source.refuse("No column holds answers. Under a header of item ids, give a row a person; or name --items.")
    _refuse_repeats(source, [columns[at] for at in chosen], columns)
    others = set(range(len(columns))) - set(chosen)
    source.note(N_("Columns left out as asked"), names=[columns[at].header for at in sorted(ignored)])
    source.note(
        N_("Columns that are no items, set aside"), names=[columns[at].header for at in sorted(others - ignored)]
    )
    with_columns = {item.id for item in items.values()}
    source.note(N_("Items with no column"), names=[item.id for item in known if item.id not in with_columns])
    return [(columns[at], items.get(at)) for at in chosen]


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
    if export.headed:
        items = match(columns, known)
        if not items:
            source.refuse(f"No column is headed by an item's id, such as {some((item.id for item in known), 3)}.")
        return items
    by_number = match(columns, known)
    if len(by_number) == len(known):
        return by_number
    if len(columns) != len(known):
        source.refuse(f"The table has no header and {len(columns):,} answers a row, for {len(known):,} items. Add one.")
    source.note(N_("Columns matched to the items by position"), len(columns))
    return dict(enumerate(known))


def _by_evidence(source: ResponseSource, export: Export, columns: Sequence[ItemColumn], places: list[int]) -> list[int]:
    options = source.options
    missing = set(map(plain, options.missing))
    profiles = {at: profile(column, missing) for at, column in enumerate(columns)}
    numbers = sampled({at: columns[at] for at, each in profiles.items() if each.kind == "numbers"})
    by_name = set(map(fold, options.items))
    totals = {at for at in find_totals(numbers) if fold(columns[at].header) not in by_name and not columns[at].key}
    places = [at for at in places if at not in totals]
    if options.items:
        return places
    is_survey = export.survey and options.kind != "test"
    items, doubtful = sort_columns(columns, {at: profiles[at] for at in places}, numbers, is_survey)
    if doubtful:
        likely = sorted([*items, *(at for at, is_likely in doubtful.items() if is_likely)])
        _ask(source, columns, list(doubtful), likely)
        return likely
    return items


def _ask(source: ResponseSource, columns: Sequence[ItemColumn], doubtful: list[int], likely: list[int]) -> None:
    if set(doubtful).isdisjoint(likely):
        answer = [word for at in doubtful for word in ("--ignore", _short_name(columns[at]))]
    else:
        answer = [word for pattern in _patterns(columns, likely) for word in ("--items", pattern)]
    names = some((quoted(columns[at].header) for at in doubtful), 20)
    source.ask(
        f"It is not clear whether these columns are items: {names}. "
        "Pass --ignore for each that is not, or name all the items with --items, as in --items 'Q*'.",
        *answer,
    )


def _short_name(column: ItemColumn) -> str:
    return column.id if column.stem else column.header


def _patterns(columns: Sequence[ItemColumn], chosen: Sequence[int]) -> list[str]:
    """A wildcard for each family that is chosen whole, and a name for each other column."""
    others = [column for at, column in enumerate(columns) if at not in set(chosen)]
    patterns: dict[str, None] = {}
    for at in chosen:
        name = columns[at].id
        wildcard = name[: shape(name).find("#")] + "*" if "#" in shape(name) else name
        is_exact = not any(
            fnmatchcase(fold(text), fold(wildcard)) for other in others for text in (other.id, other.header)
        )
        patterns[wildcard if is_exact else name] = None
    return list(patterns)


def _refuse_repeats(source: ResponseSource, chosen: Sequence[ItemColumn], columns: Sequence[ItemColumn]) -> None:
    """Two ids may differ in case alone, if both are items."""
    exact = Counter(column.id for column in columns)
    spellings = Counter(fold(column.id) for column in columns)
    chosen_spellings = Counter(fold(column.id) for column in chosen)
    for column in chosen:
        count = spellings[fold(column.id)]
        if exact[column.id] > 1 or count > chosen_spellings[fold(column.id)]:
            source.refuse(f"{count} columns are headed {quoted(column.id)}. The header must name each item once.")
