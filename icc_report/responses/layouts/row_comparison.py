"""Compare each row of a table with the others, to find rows that are unlike people's answers."""

import warnings
from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from icc_report.core.grid import Array
from icc_report.responses.values import is_blank
from icc_report.responses.vocabulary import ABSENCE, USUAL_CODES, is_one_of
from icc_report.support.tables.cells import Cells, Mask
from icc_report.support.tables.frames import Frame
from icc_report.support.text import to_number

LABEL_COLUMNS = 3  # a row's label is looked for in this many leading columns, and in the last column
EDGE = 12  # at most this many rows, such as keys and means, are expected above or below the people's rows
FEWEST_DETAILS = 3  # a row of means has at least this many empty cells where people have a name, a time and so on
NEARLY_ALL = 0.85
LARGEST = 1e12


class RowComparison:
    """A comparison of each row of a table with the other rows. Each array has an entry for every row."""

    def __init__(self, table: Frame) -> None:
        filled = [cells for cells in table.columns if cells.counts.get("", 0) < len(table) / 2]
        self.names = [cells for cells in filled if has_varied_values(cells) and not _holds_marks(cells)]
        # Beyond the leading columns, a column of distinct numbers holds totals and not ids.
        self.labels = [cells for cells in self.names if cells in filled[:LABEL_COLUMNS] or not cells.highest()]
        self.answers = [cells for cells in filled if _holds_marks(cells) or not has_varied_values(cells)]
        marks = [cells.numbers() for cells in self.answers if _holds_marks(cells)]
        self.numbers: Array = np.array(marks).reshape(len(marks), len(table)).T.clip(-LARGEST, LARGEST)

        def count(masks: Iterable[Mask]) -> NDArray[np.intp]:
            counts: NDArray[np.intp] = np.sum([np.zeros(len(table), bool), *masks], axis=0)
            return counts

        self.given = count(~cells.where(is_blank) for cells in self.answers)
        self.is_unusual = count(map(_unusual_cells, self.answers)) >= np.maximum(0.4 * self.given, 2)
        # A gap is an empty cell where nearly everyone has a value of their own, such as a name or a total.
        own = [
            cells
            for cells in filled
            if len(cells.counts) > 7 and cells.where(is_blank).sum() <= min(EDGE, len(table) / 4)
        ]
        self.gaps = count(cells.where(_is_empty) for cells in own)
        empty_names = count(cells.where(_is_empty) for cells in self.names)
        self.is_nameless = (empty_names > 0) & (empty_names == len(self.names))
        self.empty_details = count(cells.where(_is_empty) for cells in filled if not _holds_marks(cells))
        self.ordinary = self.numbers[~self.is_unusual & (self.gaps == 0)]

    def texts(self, row: int) -> list[str]:
        """Return the row's cells in the columns that may hold answers."""
        return [cells[row] for cells in self.answers]

    def may_be_a_person(self, row: int) -> bool:
        """Return whether a row could be a person's: it has a name or an id, and is not a row of statistics.

        A row of statistics has values such as the columns' means, and is empty in several columns where people have
        details such as an email address.
        """
        is_named = not self.labels or any(cells[row] for cells in self.labels)
        return is_named and not (self.empty_details[row] >= FEWEST_DETAILS and self.is_computed(row))

    def is_one_code(self, row: int) -> bool:
        """Return whether a row has a name or an id, and repeats one word or code in place of answers.

        A code such as 99 must fill most of the answer columns. A word for absence, such as ABS, need only be the row's
        most common answer.
        """
        text, count = Counter(filter(None, self.texts(row))).most_common(1)[0]
        is_a_code = to_number(text) in {None, *USUAL_CODES}
        is_throughout = count > len(self.answers) / 2 or is_one_of(ABSENCE, text)
        return is_a_code and not self.is_nameless[row] and is_throughout

    def holds_text(self, row: int) -> bool:
        """Return whether a row holds mostly varied text, as a row of question wordings does."""
        words = {text for text in self.texts(row) if text and to_number(text.rstrip("%")) is None}
        return (
            len(words) > min(len(self.answers) / 2, 3)
            and sum(text in words for text in self.texts(row)) > len(self.answers) / 2
        )

    def has_highest_marks(self, row: int) -> bool:
        """Return whether a row has the highest mark in nearly every column."""
        reached = self.reaches_highest_marks(row)
        return len(reached) >= max(len(self.answers) / 2, 3) and bool(reached.mean() >= NEARLY_ALL)

    def reaches_highest_marks(self, row: int) -> Mask:
        """Return, for each of a row's numbers, whether no ordinary row has a higher number in the same column.

        An ordinary row is one that is not `is_unusual` and has no `gaps`.
        """
        highest = np.nan_to_num(self.ordinary, nan=-np.inf).max(axis=0, initial=-np.inf)
        reached: Mask = (self.numbers[row] >= highest)[np.isfinite(self.numbers[row])]
        return reached

    def is_far_ahead(self, row: int, people: Sequence[int]) -> bool:
        """Return whether a row's sum of marks is clearly higher than that of every other row in `people`.

        It must exceed the highest other sum by more than one SD. For the first row of `people`, any excess is enough.
        """
        sums = np.nansum(self.numbers[[other for other in people if other != row]], axis=1)
        return bool(np.nansum(self.numbers[row]) > sums.max() + (sums.std() if row > people[0] else 0))

    def has_an_unusual_name(self, row: int) -> bool:
        """Return whether the name in this row is written differently from the names in nearly all other rows.

        Names are compared by their number of words and by which words start with a capital. For example, "max points"
        is unusual among names such as "Ann Lee". One other row may be written in the same way.
        """
        forms = self.labels[0].map(lambda text: "".join("a" if word[0].islower() else "A" for word in text.split()))
        return forms.counts[forms[row]] <= 2

    def has_a_name_in_words(self, row: int) -> bool:
        """Return whether the table has just one column of names or ids, and this row's cell there ends in no digit.

        Such a cell could be a label such as "Possible", whereas an id or a date could not.
        """
        return len(self.labels) == 1 and not self.labels[0][row][-1:].isdecimal()

    def is_computed(self, row: int) -> bool:
        """Return whether a row holds a statistic of each column, and not one person's marks.

        The statistics that are tried are the mean, the sum, the SD, and the mean as a share or percentage of the
        highest mark.
        """
        people, given = self.ordinary, np.isfinite(self.numbers[row])
        if given.sum() < 2 or not len(people):
            return False
        with warnings.catch_warnings(action="ignore"):  # NumPy warns about columns without numbers
            mean, top = np.nanmean(people, axis=0), np.nanmax(people, axis=0)
            results = [mean, mean / top, 100 * mean / top, np.nansum(people, axis=0), np.nanstd(people, axis=0)]
        matches = [np.isclose(self.numbers[row], each, rtol=0.03, atol=0.051) for each in results]
        # A sum may also be over other rows, such as those of every attempt.
        matches.append((self.numbers[row] > 3 * top) & ~np.isin(self.numbers[row], list(USUAL_CODES)))
        return any(match[given].mean() >= 0.7 for match in matches)


def has_varied_values(cells: Cells) -> bool:
    """Return whether a column has mostly different values, as names and ids do."""
    return len(cells.counts) > len(cells) * 0.6


def _is_empty(text: str) -> bool:
    return text in ("", "NA")


def _holds_marks(cells: Cells) -> bool:
    """Return whether a column is mostly numbers, and is not a column of numeric ids."""
    is_an_id = len(cells.counts) > 0.95 * (len(cells) - EDGE / 2) and cells.share(str.isdecimal) > NEARLY_ALL
    return cells.share(lambda text: to_number(text) is not None) > 0.5 and not is_an_id


def _unusual_cells(cells: Cells) -> Mask:
    """Return a mask of the cells that are unlike their column: a rare word, a rare fraction, or far too large."""
    numbers = {
        text: number for text in cells.counts if (number := to_number(text)) is not None and abs(number) < LARGEST
    }
    rare = {text for text, count in cells.counts.items() if count <= 2 and not is_blank(text)}
    if sum(cells.counts[text] for text in numbers) < len(cells) / 4:
        is_closed = len(rare) <= max(len(cells) / 10, 2)
        return cells.where(lambda text: is_closed and text in rare and len(text) > 1)
    values = np.sort(np.repeat(list(numbers.values()), [cells.counts[text] for text in numbers]))
    usual_top = values[-min(EDGE // 3, len(values) // 5 + 1) - 1 :][0]
    step = next((step for step in (1, 0.5, 0.25) if np.mean(values % step == 0) >= NEARLY_ALL - 0.05), None)

    def is_unusual(text: str) -> bool:
        if text not in numbers:
            return text in rare
        return bool(step and numbers[text] % step) or (text in rare and numbers[text] > 2 * max(usual_top, 0.5))

    return cells.where(is_unusual)
