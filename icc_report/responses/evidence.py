"""Choosing the items of a table that nothing names: setting aside what is computed, and asking about outsiders."""

from collections.abc import Collection, Sequence
from fnmatch import fnmatchcase

from icc_report.core.exports import Export, ItemColumn
from icc_report.core.keys import normalize_answer
from icc_report.core.response_source import ResponseSource
from icc_report.responses.families import shape, sort_columns
from icc_report.responses.profiles import profile
from icc_report.responses.totals import Sampled, copied_from, find_totals, follows_the_total, sampled
from icc_report.support.errors import quoted, some
from icc_report.support.text import fold


def by_evidence(
    source: ResponseSource, export: Export, columns: Sequence[ItemColumn], places: Sequence[int], sure: Collection[int]
) -> tuple[list[int], bool]:
    """Those of `places` that are items, and whether the table has their total. The `sure` ones need no evidence."""
    options = source.options
    missing = set(map(normalize_answer, options.missing))
    profiles = {at: profile(column, missing) for at, column in enumerate(columns)}
    numbers = sampled({at: columns[at] for at, each in profiles.items() if each.kind == "numbers"})
    by_name = set(map(fold, options.items))
    totals = {
        at: parts
        for at, parts in find_totals(numbers).items()
        if fold(columns[at].header) not in by_name and not columns[at].key and at not in sure
    }
    places = [at for at in places if at not in totals]
    if options.items or export.certain:
        return places, bool(totals)
    summed = {at for parts in totals.values() for at in parts}
    is_survey = export.survey and options.kind != "test"
    items, doubtful = sort_columns(columns, {at: profiles[at] for at in places}, numbers, summed, is_survey)
    items = sorted({*items, *sure})
    doubtful = {at: is_likely for at, is_likely in doubtful.items() if at not in sure}
    parts = {at: numbers[at] for at in items if at in numbers}
    derived = [at for at in doubtful if at in numbers and follows_the_total(numbers[at], list(parts.values()))]
    doubtful = {at: is_likely or at in summed for at, is_likely in doubtful.items() if at not in derived}
    if doubtful:
        items = sorted([*items, *(at for at, is_likely in doubtful.items() if is_likely)])
        _ask(source, columns, list(doubtful), items, _reversed(doubtful, numbers, parts))
    return items, bool(totals)


def _reversed(doubtful: dict[int, bool], numbers: Sampled, items: Sampled) -> list[int]:
    """The items of which the table also has a reversed copy."""
    originals = [copied_from(numbers[at], items) for at in doubtful if at in numbers]
    return [at for at, is_reversed in filter(None, originals) if is_reversed]


def _ask(
    source: ResponseSource, columns: Sequence[ItemColumn], doubtful: list[int], likely: list[int], to_reverse: list[int]
) -> None:
    if set(doubtful).isdisjoint(likely):
        answer = [word for at in doubtful for word in ("--ignore", _short_name(columns[at]))]
    else:
        answer = [word for pattern in _patterns(columns, likely) for word in ("--items", pattern)]
    answer += [word for at in to_reverse for word in ("--reverse", columns[at].id)]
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
    others = [columns[at] for at in set(range(len(columns))) - set(chosen)]
    patterns: dict[str, None] = {}
    for at in chosen:
        name = columns[at].id
        wildcard = name[: shape(name).find("#")] + "*" if "#" in shape(name) else name
        is_exact = not any(
            fnmatchcase(fold(text), fold(wildcard)) for other in others for text in (other.id, other.header)
        )
        patterns[wildcard if is_exact else name] = None
    return list(patterns)
