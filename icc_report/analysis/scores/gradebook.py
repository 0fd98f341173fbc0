"""The columns of people's scores, with a row for every person of the file."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from icc_report.analysis.scores.person_results import Judged
from icc_report.core.responses.data import NO_PLACE, STATUSES, ResponseData, Roster
from icc_report.core.responses.options import matches
from icc_report.support.errors import IccReportError, quoted, suggest
from icc_report.support.text import fold

Columns = dict[str, NDArray[Any]]

# Each result, with what stands for it in a row that is not marked.
RESULTS = {
    "answered": 0,
    "total": np.nan,
    "theta": np.nan,
    "se": np.nan,
    "reported": np.nan,
    "level": "",
    "maximum": np.nan,
    "percent": np.nan,
    "form": "",
}
SCORED, ABSENT, UNMARKED, INCOMPLETE = map(STATUSES.index, ("scored", "absent", "unmarked", "incomplete"))
PLAIN_NUMBER = re.compile(r"0|-?[1-9][0-9]{0,8}|-?(0|[1-9][0-9]{0,8})\.[0-9]{0,5}[1-9]")  # which is written back alike


def gradebook(data: ResponseData, judged: Mapping[str, Judged], keep: Sequence[int], wide: bool) -> Columns:
    """Return the columns. `keep` has the places of further columns of the file."""
    roster = data.roster
    people = {"person": np.array(roster.ids, object)}
    columns = people | _side_by_side(roster, judged) if wide else _one_under_another(roster, judged, people["person"])
    for place in dict.fromkeys([*roster.identifying, *keep]):
        name = roster.table.header[place]
        if not name or (name == "person" and roster.id_places == (place,)):
            continue
        while name in columns:
            name = f"original_{name}"
        cells = roster.texts(place) if place in roster.identifying else _kept(roster, place)
        columns[name] = cells if wide else _repeated(cells, len(judged))
    return columns


def places_to_keep(data: ResponseData, names: Sequence[str]) -> list[int]:
    """Return the places of the file's columns that have these names, or fit them as patterns."""
    header, places = data.roster.table.header, []
    for name in names:
        found = [at for at, own in enumerate(header) if own and fold(own) == fold(name)]
        found = found or [at for at, own in enumerate(header) if own and matches(own, name)]
        if not found:
            hint = suggest(name, list(filter(None, header)))
            raise IccReportError(f"{data.name}: --keep {quoted(name)} matches no column. {hint}")
        places += found
    return places


def statuses_on(roster: Roster, judged: Judged) -> NDArray[np.int8]:
    """Return each row's place in STATUSES, on one scale."""
    reasons = [roster.is_unmarked, judged.answered == 0, judged.is_incomplete]
    own = np.select(reasons, [UNMARKED, ABSENT, INCOMPLETE], SCORED).astype(np.int8)
    return np.where(roster.places == NO_PLACE, roster.statuses, own[roster.places])


def _one_under_another(roster: Roster, judged: Mapping[str, Judged], ids: NDArray[Any]) -> Columns:
    """Return a row for each person and scale, with a person's scales together."""
    scales = list(judged.values())

    def interleaved(arrays: Sequence[NDArray[Any]]) -> NDArray[Any]:
        return arrays[0] if len(arrays) == 1 else np.column_stack(arrays).ravel()

    columns = {"person": _repeated(ids, len(scales)), "scale": np.tile(np.array(list(judged), object), len(ids))}
    for name, nothing in RESULTS.items():
        columns[name] = interleaved([_by_row(roster, getattr(each, name), nothing) for each in scales])
    columns["original_total"] = _repeated(roster.original_totals(), len(scales))
    for topic in dict.fromkeys(topic for each in scales for topic in each.topics):
        columns[f"topic:{topic}"] = interleaved([_on_a_topic(roster, each, topic) for each in scales])
    columns["status"] = _named(interleaved([statuses_on(roster, each) for each in scales]))
    return columns


def _side_by_side(roster: Roster, judged: Mapping[str, Judged]) -> Columns:
    """Return the results with a row for each person. A scale's name follows the name of each of its columns."""
    columns: Columns = {}
    for scale, each in judged.items():
        suffix = f":{scale}" if scale else ""
        columns |= {name + suffix: _by_row(roster, getattr(each, name), nothing) for name, nothing in RESULTS.items()}
    columns["original_total"] = roster.original_totals()
    scales_with = Counter(topic for each in judged.values() for topic in each.topics)
    for scale, each in judged.items():
        for topic in each.topics:
            suffix = f":{scale}" if scales_with[topic] > 1 else ""
            columns[f"topic:{topic}{suffix}"] = _on_a_topic(roster, each, topic)
    statuses = np.array([statuses_on(roster, each) for each in judged.values()])
    columns["status"] = _named(np.where((statuses == statuses[0]).all(axis=0), statuses[0], INCOMPLETE))
    return columns


def _by_row(roster: Roster, values: NDArray[Any], nothing: object) -> NDArray[Any]:
    found: NDArray[Any] = values[roster.places]
    found[roster.places == NO_PLACE] = nothing
    return found


def _on_a_topic(roster: Roster, judged: Judged, topic: str) -> NDArray[Any]:
    return (
        _by_row(roster, judged.topics[topic], np.nan) if topic in judged.topics else np.full(len(roster.rows), np.nan)
    )


def _repeated(values: NDArray[Any], times: int) -> NDArray[Any]:
    return values if times == 1 else values.repeat(times)


def _named(statuses: NDArray[Any]) -> NDArray[Any]:
    return np.array(STATUSES, object).take(statuses)


def _kept(roster: Roster, place: int) -> NDArray[Any]:
    """Return a column as numbers if that loses nothing, such as a leading zero, and else as text."""
    cells = roster.table[place].take(roster.rows)
    return cells.numbers() if cells.share(PLAIN_NUMBER.fullmatch) == 1 else roster.texts(place)
