"""This module builds the gradebook: a table with the results of every person in a file of responses."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from icc_report.analysis.scores.person_results import PersonResults
from icc_report.core.responses.data import NO_INDEX, STATUSES, ResponseData, Roster
from icc_report.core.responses.options import matches
from icc_report.support.errors import IccReportError, quoted, suggest
from icc_report.support.text import fold

Columns = dict[str, NDArray[Any]]

# The columns of results, each with its value in a row that is not marked.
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
# A number in this form is written back exactly as it was typed.
PLAIN_NUMBER = re.compile(r"0|-?[1-9][0-9]{0,8}|-?(0|[1-9][0-9]{0,8})\.[0-9]{0,5}[1-9]")


def gradebook(data: ResponseData, results: Mapping[str, PersonResults], keep: Sequence[int], wide: bool) -> Columns:
    """Return the gradebook's columns by name.

    `results` has everyone's results by scale. `keep` has the indices of further columns to copy from the file of
    responses. With `wide` there is one row for each person, and otherwise one for each person and scale.
    """
    roster = data.roster
    ids = np.array(roster.ids, object)
    columns = {"person": ids, **_wide_columns(roster, results)} if wide else _long_columns(roster, results, ids)
    for index in dict.fromkeys([*roster.identifying, *keep]):
        name = roster.table.header[index]
        if not name or (name == "person" and roster.id_indices == (index,)):
            continue
        while name in columns:
            name = f"original_{name}"
        cells = roster.texts(index) if index in roster.identifying else _copied_column(roster, index)
        columns[name] = cells if wide else _repeated(cells, len(results))
    return columns


def columns_to_keep(data: ResponseData, names: Sequence[str]) -> list[int]:
    """Return the indices of the columns in the file of responses whose headers equal these names or match them.

    A name is tried as a pattern only if no header equals it. An error is raised for a name that finds no column.
    """
    header, indices = data.roster.table.header, []
    for name in names:
        found = [index for index, title in enumerate(header) if title and fold(title) == fold(name)]
        found = found or [index for index, title in enumerate(header) if title and matches(title, name)]
        if not found:
            hint = suggest(name, list(filter(None, header)))
            raise IccReportError(f"{data.name}: --keep {quoted(name)} matches no column. {hint}")
        indices += found
    return indices


def statuses_on(roster: Roster, results: PersonResults) -> NDArray[np.int8]:
    """Return the status, such as "scored" or "absent", of every person in the file on one scale.

    Each status is an index into STATUSES. `results` has the results on that scale.
    """
    reasons = [roster.is_unmarked, results.answered == 0, results.is_incomplete]
    statuses = np.select(reasons, [UNMARKED, ABSENT, INCOMPLETE], SCORED).astype(np.int8)
    return np.where(roster.places == NO_INDEX, roster.statuses, statuses[roster.places])


def _long_columns(roster: Roster, results: Mapping[str, PersonResults], ids: NDArray[Any]) -> Columns:
    """Return the columns with a row for each person and scale. A person's rows are adjacent."""
    scales = list(results.values())

    def interleaved(arrays: Sequence[NDArray[Any]]) -> NDArray[Any]:
        return arrays[0] if len(arrays) == 1 else np.column_stack(arrays).ravel()

    columns = {"person": _repeated(ids, len(scales)), "scale": np.tile(np.array(list(results), object), len(ids))}
    for name, empty in RESULTS.items():
        columns[name] = interleaved([_by_row(roster, getattr(each, name), empty) for each in scales])
    columns["original_total"] = _repeated(roster.original_totals(), len(scales))
    for topic in dict.fromkeys(topic for each in scales for topic in each.topics):
        columns[f"topic:{topic}"] = interleaved([_topic_column(roster, each, topic) for each in scales])
    columns["status"] = _status_names(interleaved([statuses_on(roster, each) for each in scales]))
    return columns


def _wide_columns(roster: Roster, results: Mapping[str, PersonResults]) -> Columns:
    """Return the gradebook's columns with a row for each person.

    The name of each column of results ends with its scale's name, as in "theta:reading", if the scale has a name.
    """
    columns: Columns = {}
    for scale, each in results.items():
        suffix = f":{scale}" if scale else ""
        columns |= {name + suffix: _by_row(roster, getattr(each, name), empty) for name, empty in RESULTS.items()}
    columns["original_total"] = roster.original_totals()
    scales_with = Counter(topic for each in results.values() for topic in each.topics)
    for scale, each in results.items():
        for topic in each.topics:
            suffix = f":{scale}" if scales_with[topic] > 1 else ""
            columns[f"topic:{topic}{suffix}"] = _topic_column(roster, each, topic)
    statuses = np.array([statuses_on(roster, each) for each in results.values()])
    columns["status"] = _status_names(np.where((statuses == statuses[0]).all(axis=0), statuses[0], INCOMPLETE))
    return columns


def _by_row(roster: Roster, values: NDArray[Any], empty: object) -> NDArray[Any]:
    """Return an array with a value for every person in the file, from `values`, which has only the marked people.

    A person whose row was left out of the marking, such as a later attempt, gets the value `empty`.
    """
    column: NDArray[Any] = values[roster.places]
    column[roster.places == NO_INDEX] = empty
    return column


def _topic_column(roster: Roster, results: PersonResults, topic: str) -> NDArray[Any]:
    """Return each row's total on a topic, or NaN if the scale does not have the topic."""
    if topic not in results.topics:
        return np.full(len(roster.rows), np.nan)
    return _by_row(roster, results.topics[topic], np.nan)


def _repeated(values: NDArray[Any], times: int) -> NDArray[Any]:
    return values if times == 1 else values.repeat(times)


def _status_names(statuses: NDArray[Any]) -> NDArray[Any]:
    return np.array(STATUSES, object).take(statuses)


def _copied_column(roster: Roster, index: int) -> NDArray[Any]:
    """Return a column of the file of responses, as numbers if possible and otherwise as text.

    The column stays text if converting it would change how any cell is written, as it would for 007.
    """
    cells = roster.table[index].take(roster.rows)
    return cells.numbers() if cells.share(PLAIN_NUMBER.fullmatch) == 1 else roster.texts(index)
