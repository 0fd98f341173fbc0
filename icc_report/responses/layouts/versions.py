"""Find the right answers for each person. They may be the same for all, vary by test version, or be in each row."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from icc_report.core.keys import accepts, key_answers, normalize_answer
from icc_report.core.responses.exports import ItemColumn
from icc_report.core.responses.layout import Layout
from icc_report.core.responses.source import ResponseSource
from icc_report.responses.columns.item_columns import header_pattern
from icc_report.responses.layouts.reordering import HOW_TO_GIVE_ORDER, Keys, Order
from icc_report.responses.layouts.rows import role_of_label
from icc_report.responses.values import is_blank
from icc_report.responses.vocabulary import is_headed_as_a_total
from icc_report.support.errors import quoted, some
from icc_report.support.frozen import EMPTY
from icc_report.support.language import N_
from icc_report.support.questions import Reading
from icc_report.support.tables.cells import ABSENT, Cells, identities
from icc_report.support.tables.frames import Frame
from icc_report.support.text import fold

VersionKeys = Mapping[str, Mapping[str, str]]  # by version, each column's key by its header in lower case
MOST_OPTIONS = 12
CLEAR = 4  # standard errors


class Versions(NamedTuple):
    """The keys and the question order of each test version, as --key gives them."""

    keys: VersionKeys = EMPTY
    order: Order = EMPTY


def keys_of(source: ResponseSource, table: Frame, people: Frame, layout: Layout, given: VersionKeys) -> Keys:
    """Return, for each column that has a key, the right answer for each person. The result is by column index.

    People who took different test versions may have different right answers. These come from `given` if --key lists
    them by version, and otherwise from the table's rows of keys.
    """
    rows = np.flatnonzero(np.isin(table.lines, [line for line, role in layout.rows.items() if role == "key"]))
    by_version = {_version_of(table.row(row), layout): _without_labels(table.row(row)) for row in rows.tolist()}
    if given:
        by_version = {fold(name): [keys.get(fold(each), "") for each in table.header] for name, keys in given.items()}
    if not by_version:
        return {}
    if len(rows) > len(by_version) and not given and len({tuple(_without_labels(table.row(row))) for row in rows}) > 1:
        source.refuse(
            f"There are {len(rows)} rows of keys that differ, but they do not each name their own version. Write each "
            "key's version in its row, and name that column with --map version=COLUMN. If a row is not a key, leave it "
            "out with --row skip=N.",
            int(table.lines[rows[0]]),
        )
    version_indices = _versions_of_people(source, people, layout, list(by_version))
    keys: dict[int | None, Cells] = {}
    for index, column in enumerate(zip(*by_version.values(), strict=True)):
        if any(column) and index != layout.version and not is_headed_as_a_total(table.header[index]):
            keys[index] = Cells(column, version_indices)
    # A row of keys may have an id too. Skip columns that have many values and a header unlike those of the items.
    usual = Counter(header_pattern(table.header[i or 0]) for i in keys).most_common(1)[0][0] if keys else ""
    for index in [i for i in keys if i is not None and header_pattern(table.header[i]) != usual]:
        if len(people[index].counts) > min(MOST_OPTIONS, len(people) / 2):
            del keys[index]
    return keys


def have_shuffled_options(source: ResponseSource, people: Frame, layout: Layout, keys: Keys, order: Order) -> bool:
    """Return whether the versions' keys differ, which means that their options are in different, unknown orders.

    Call this after any reordering. It is an error if the keys still differ although --key gave the order of the
    options. The user is asked if the answers suggest that the order of the questions differs too.
    """
    differing = [people.header[i or 0] for i, cells in keys.items() if len(_distinct_keys(cells)) > 1]
    if differing and any(position.options for version in order.values() for position in version.values()):
        source.refuse(
            f"After the order in {source.options.key_name} is applied, the versions' keys name different options for "
            f"{some(differing)}. Correct the order or the keys. For example, the order CADB means that this version's "
            "option A is the usual option C."
        )
    if (differing or (keys and order)) and layout.version is not None and "version" not in source.options.columns:
        _ask_about_the_order(source, people, layout.version, keys, bool(order))
    return bool(differing)


def _distinct_keys(keys: Cells) -> list[str]:
    """Return the different right answers that one item has across people, such as ["A", "C"] for two versions.

    Keys that are only spelt differently are listed once.
    """
    return list({key_answers(key, ()): key for key in reversed(keys.counts) if key not in ("", ABSENT)}.values())


def _without_labels(row: Sequence[str]) -> list[str]:
    """Return a row's cells, with any label such as KEY made empty."""
    return ["" if role_of_label(cell) else cell for cell in row]


def _version_of(row: Sequence[str], layout: Layout) -> str:
    """Return the version that a row of keys is for, from the version column or from a label such as 'Key B'."""
    if layout.version is not None and row[layout.version] and not role_of_label(row[layout.version]):
        return fold(row[layout.version])
    label = next((cell for cell in row if role_of_label(cell) == "key"), "").split()
    return fold(label[-1]) if label and len(label[-1]) == 1 else ""


def _versions_of_people(source: ResponseSource, people: Frame, layout: Layout, versions: list[str]) -> np.ndarray:
    """Return the index of each person's version in `versions`, the list of versions that have a key."""
    if layout.version is None and len(versions) == 1:
        return np.zeros(len(people), np.uint8)
    if layout.version is None:
        names = [
            name
            for name, cells in zip(people.header, people.columns, strict=True)
            if _holds_these_versions(cells, versions)
        ]
        readings = [Reading(f"The column {quoted(name)}", ("--map", f"version={name}")) for name in names]
        readings.append(Reading("Write each key's version in its row, and name that column with --map version=COLUMN."))
        source.stop_to_ask(f"There are {len(versions)} keys. Which column has each person's version?", readings)
    cells = people[layout.version].map(fold)
    has_answers = np.mean([column.where(bool) for column in people.columns], axis=0) > 0.5
    taken = sorted(cells.take(has_answers).counts)
    if versions == [""] and (len(set(taken) - {""}) < 2 or "version" in source.options.columns):
        return np.zeros(len(people), np.uint8)
    name = people.header[layout.version]
    if versions == [""] and not source.options.ignores(name):
        readings = [
            Reading("The same key applies to every version", ("--ignore", name)),
            Reading("If the keys differ, add a row of keys for each version, with the version's name in that column."),
        ]
        source.ask(f"There is one key, but {quoted(name)} has the versions {some(taken)}.", readings=readings)
    elif (unknown := set(taken) - set(versions) - ({""} if len(versions) == 1 else set())) and versions != [""]:
        line = int(people.lines[(cells.where(unknown.__contains__) & has_answers).argmax()])
        found = f"The version {quoted(min(unknown))} in {quoted(name)} has no key."
        source.refuse(f"{found} Correct the cell, or add a row of keys with that version in that column.", line)
    return cells.each(lambda text: versions.index(text) if text in versions else 0, np.uint8)


def _holds_these_versions(cells: Cells, versions: Sequence[str]) -> bool:
    """Return whether the filled cells of a column are exactly these versions."""
    return {fold(text) for text in cells.counts if text} == set(versions)


def _differ_in_difficulty(people: Frame, keys: Keys, version_indices: np.ndarray) -> bool:
    """Return whether the versions disagree on which columns are hard, as they would if questions were shuffled.

    This is a chi-squared test of the interaction between item and version.
    """
    right = np.array([_is_right(people[i], cells) for i, cells in keys.items() if i is not None], float)
    right -= right.mean(axis=0)  # remove ability, since one version may have had stronger people
    right -= right.mean(axis=1, keepdims=True)
    groups = [right[:, version_indices == version] for version in np.unique(version_indices)]
    between = sum(group.shape[1] * group.mean(axis=1) ** 2 for group in groups) / right.var(axis=1).clip(1e-9)
    freedom = (len(groups) - 1) * len(right)
    return bool(np.sum(between) > freedom + CLEAR * np.sqrt(2 * freedom))


def _ask_about_the_order(source: ResponseSource, people: Frame, index: int, keys: Keys, has_an_order: bool) -> None:
    """Ask the user whether the test versions have their questions in different orders, if the answers suggest it.

    The evidence is that the versions differ in which columns are hard. `index` is that of the column of versions.
    """
    versions = people[index].map(fold)
    named = versions.where(bool)
    own_keys = {i: cells.take(named) for i, cells in keys.items()}
    if len(versions.counts.keys() - {""}) < 2:
        return
    if not _differ_in_difficulty(people.take(named), own_keys, versions.codes[named]):
        return
    as_it_is = "The key's order is right" if has_an_order else "Each column is the same question in every version"
    otherwise = "The key's order is wrong." if has_an_order else "The questions are in another order."
    readings = [
        Reading(as_it_is, ("--map", f"version={people.header[index]}")),
        Reading(f"{otherwise} {HOW_TO_GIVE_ORDER}"),
    ]
    source.ask(
        "The versions differ in which questions are hard, so they may have their questions in different orders.",
        readings=readings,
    )


def _is_right(answers: Cells, keys: Cells) -> np.ndarray:
    """Return whether each person's answer matches their own key. Each distinct pair is compared only once."""
    pair = identities([answers, keys])
    firsts = np.unique(pair, return_index=True)[1].tolist()
    judged = [accepts(keys[row], answers[row]) for row in firsts]
    return np.array(judged, bool)[pair]


def with_keys(source: ResponseSource, column: ItemColumn, keys: Cells | None, is_shuffled: bool = False) -> ItemColumn:
    """Return the column with its key set. If people had different keys, replace its answers with marks instead.

    Answers cannot be pooled when the same label means different options in different versions.
    """
    different = _distinct_keys(keys) if keys else []
    if keys is None or not (is_shuffled or len(different) > 1) or column.answers is None:
        return replace(column, key=different[0]) if len(different) == 1 else column
    source.note(N_("Items whose options are not analysed, as the file has several key versions"), 1)
    if column.marks is not None:
        return replace(column, answers=None, is_marked_by_version=True)
    missing = set(map(normalize_answer, source.options.missing))
    not_given = column.answers.where(lambda text: text == ABSENT or normalize_answer(text) in missing)
    marks = Cells(["0", "1"], _is_right(column.answers, keys).astype(np.uint8))
    marks = marks.put(column.answers.where(is_blank), "").put(not_given | ~keys.where(bool), ABSENT)
    return replace(column, answers=None, marks=marks, is_marked_by_version=True)


def refuse_one_key_for_all(source: ResponseSource, keyed: Sequence[ItemColumn]) -> None:
    """Raise an error if --key gives one right answer for a question whose options differ between versions."""
    if names := [column.id for column in keyed if column.is_marked_by_version]:
        source.refuse(
            f"The key {source.options.key_name} cannot apply to {some(names)}, as each version has its own key. "
            "Correct each version's row of keys, or give the order of the options in a column such as 'options B'."
        )
