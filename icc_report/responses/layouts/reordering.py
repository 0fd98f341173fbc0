"""Put test versions whose questions or options are shuffled back into one common order."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple, NoReturn

import numpy as np

from icc_report.core.responses.layout import ItemIndices, Layout
from icc_report.core.responses.source import ResponseSource
from icc_report.responses.columns.pairing import normalize_id
from icc_report.responses.values import is_blank
from icc_report.support.errors import quoted, some
from icc_report.support.language import N_
from icc_report.support.questions import Reading
from icc_report.support.tables.cells import Cells, Mask
from icc_report.support.tables.frames import Frame
from icc_report.support.tables.read import whole_numbers
from icc_report.support.text import fold

HOW_TO_GIVE_ORDER = (
    "Give --key a table with the columns id and 'position B', where 'position B' holds each question's number in "
    "version B. For example, the row Q1,17 means that Q1 is the 17th question in version B."
)

Keys = Mapping[int | None, Cells]  # each person's key, by the index of the column


class QuestionPosition(NamedTuple):
    """The position of a question in one version, and the order of its options there."""

    position: str  # the question's number or its column's header. If it is empty, the id names the column
    options: str  # the usual labels, in the order of this version. CADB means that its first option is the usual C


Order = Mapping[str, Mapping[str, QuestionPosition]]  # by version in lower case, and by the question's id


def in_one_order(
    source: ResponseSource, people: Frame, layout: Layout, keys: Keys, order: Order
) -> tuple[Frame, Layout, Keys]:
    """Return the table, its layout and its keys, rearranged as if everyone had taken the same version."""
    people_by_version = _people_by_version(source, people, layout, order)
    finder = _QuestionFinder(source, layout.items)
    ids = list(next(iter(order.values())))
    printed = {version: finder.columns_of(version, order[version]) for version in order}
    # If no id in the key matches a header, the columns of the key's first version define the common order.
    has_own_ids = not any(map(finder.find, ids)) and people_by_version.keys() <= order.keys()
    targets = next(iter(printed.values())) if has_own_ids else [finder.column(name) for name in ids]
    cells: dict[int, Cells] = {}
    moved_keys = dict(keys)
    for version in order.keys() & people_by_version.keys():
        if unlisted := {item[1:]: item for item in printed[version]}.keys() - {item[1:] for item in targets}:
            header = next(item.about.header for item in printed[version] if item[1:] in unlisted)
            _refuse(
                source,
                f"puts a question in the column {quoted(header)} in version {version.upper()}, but has no row for the "
                "question that is usually in that column.",
            )
        rows = people_by_version[version]
        for target, origin, position in zip(targets, printed[version], order[version].values(), strict=True):
            for role in ("answer", "key", "score"):
                to, start = getattr(target, role), getattr(origin, role)
                if to is not None and start is not None:
                    own = _relabelled(people[start], "" if role == "score" else position.options)
                    cells[to] = cells.get(to, people[to]).put(rows, own)
            if target.answer in keys or origin.answer in keys:
                none = Cells.of([""] * len(people))
                own = _relabelled(keys.get(origin.answer, none), position.options)
                moved_keys[target.answer] = moved_keys.get(target.answer, none).put(rows, own)
    if has_own_ids:
        names = {target[1:]: name for target, name in zip(targets, ids, strict=True)}
        items = [
            each._replace(about=replace(each.about, id=names.get(each[1:], each.about.id))) for each in layout.items
        ]
        layout = replace(layout, items=tuple(items))
    source.note(N_("Versions that were put into one order, by the key"), len(people_by_version))
    return people.with_columns(cells), layout, moved_keys


def ask_for_the_order(source: ResponseSource, people: Frame, layout: Layout) -> None:
    """Stop and ask the user how each test version orders its questions, if the file has a column of versions.

    Call this when the bank was calibrated from versions with shuffled questions, but no --key gives the order for this
    file. Nothing is asked if --ignore names the column of versions.
    """
    if layout.version is None or not people.columns:
        return
    name = people.header[layout.version]
    if not source.options.ignores(name):
        readings = [
            Reading("Every version in this file is in the bank's order", ("--ignore", name)),
            Reading(HOW_TO_GIVE_ORDER),
        ]
        source.stop_to_ask(
            "The bank was made from test versions with their questions in different orders, and this file has "
            "versions too. What is the order here?",
            readings,
        )


def _people_by_version(source: ResponseSource, people: Frame, layout: Layout, order: Order) -> dict[str, Mask]:
    """Return a mask of the people who took each version.

    The key may omit one version, which is then taken to be in the common order already.
    """
    if layout.version is None:
        columns = zip(people.header, people.columns, strict=True)
        names = [name for name, cells in columns if order.keys() <= set(map(fold, cells.counts))]
        readings = [Reading(f"The column {quoted(name)}", ("--map", f"version={name}")) for name in names[:3]]
        readings.append(Reading("Name the column with --map version=COLUMN, or add a column with the header Version."))
        source.stop_to_ask("The key gives each version's order. Which column has each person's version?", readings)
    cells = people[layout.version].map(fold)
    answers = [people[i] for item in layout.items if (i := item.answer) not in (None, layout.version)]
    has_answers = np.mean([~each.where(is_blank) for each in answers or people.columns], axis=0) > 0.5
    taken = cells.take(has_answers).counts
    others = sorted(taken.keys() - order.keys(), key=lambda version: (bool(version), taken[version]))
    if len(others) > 1 or "" in others:
        line = int(people.lines[(cells.where(others[0].__eq__) & has_answers).argmax()])
        found = f"The key gives no order for the version {quoted(others[0].upper())}."
        source.refuse(
            f"{found} Correct the version on this line, or add a column such as 'position B' to the key for that "
            "version.",
            line,
        )
    return {version: cells.where(version.__eq__) for version in {*taken, *order}}


class _QuestionFinder:
    """A lookup of question columns by header or by question number."""

    def __init__(self, source: ResponseSource, items: Sequence[ItemIndices]) -> None:
        self.source = source
        names = [(item, normalize_id(item.about.id or item.about.header)) for item in items]
        numbers = [("".join(re.findall(r"\d+", name)[:1]), item) for item, name in names]
        counts = Counter(number for number, _ in numbers)
        self.numbered = {number: item for number, item in numbers if number and counts[number] == 1}
        self.named = {name: item for item, name in names}

    def find(self, name: str) -> ItemIndices | None:
        """Return the question with this header or number, or None."""
        name = normalize_id(name)
        return self.named.get(name) or self.named.get(f"q {name}") or self.numbered.get(name)

    def column(self, name: str) -> ItemIndices:
        """Return the question with this header or number, or raise an error."""
        return self.find(name) or _refuse(self.source, f"names the question {quoted(name)}, which has no column.")

    def columns_of(self, version: str, positions: Mapping[str, QuestionPosition]) -> list[ItemIndices]:
        """Return the column that each question has in one version, in the order of `positions`."""
        found = [self.column(each.position or name) for name, each in positions.items()]
        if twice := [header for header, count in Counter(item.about.header for item in found).items() if count > 1]:
            _refuse(self.source, f"puts several questions at {some(twice)} in version {version.upper()}.")
        return found


def _refuse(source: ResponseSource, fault: str) -> NoReturn:
    """Raise an error about the columns of a key file that give each question's position in each version.

    `fault` continues the sentence "The key ...".
    """
    source.refuse(f"The key {source.options.key_name} {fault} Correct its id and position columns.")


def _relabelled(cells: Cells, options: str) -> Cells:
    """Return the answers with one version's option labels replaced by the labels that all versions share.

    For example, if `options` is "CADB", the answer A becomes C, and B becomes A.
    """
    usual = dict(zip(sorted(options), options, strict=True))

    def relabel(answer: str) -> str:
        parts = re.split(r"( OR |\W+|)", whole_numbers([answer.strip()])[0].upper())
        labels = [part for part in parts if part.isalnum()]
        if not usual.keys() >= set(labels):
            return answer
        in_order = iter(sorted(usual[label] for label in labels))
        return "".join(next(in_order) if part.isalnum() else part for part in parts) if labels else answer

    return cells.map(relabel) if options else cells
