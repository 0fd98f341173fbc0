"""Compare a table's columns with its total column, which can reveal the items, their keys and their weights."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from icc_report.core.grid import Array
from icc_report.core.items import Item
from icc_report.core.keys import normalize_answer
from icc_report.core.responses.data import TotalCheck
from icc_report.core.responses.exports import ItemColumn
from icc_report.responses.marking.mark_choices import right_answers
from icc_report.responses.marking.rating_scales import number_in, rating_scale_of
from icc_report.responses.totals.sums import EXCEPTIONS, SumFormula, find_sums, sum_of_all, sum_of_some
from icc_report.responses.values import answer_counts, likely_missing_codes, score_of
from icc_report.responses.vocabulary import is_one_of
from icc_report.support import limits
from icc_report.support.frozen import EMPTY
from icc_report.support.tables.cells import Cells

SAMPLE = 400  # the number of people who are used to search for the columns that add up to the total
MOST_OPTIONS = 12
RELATED = 0.5  # a column headed Score that correlates less than this with the items' sum is from another test
MOST_TOTALS_FOR_KEYS = 4  # how many columns to try as the total if the keys are unknown and no header names a total


class TotalTerm(NamedTuple):
    """One quantity that may be added into people's totals. `value` computes it from a cell of one column.

    If `option` is empty, the quantity is the person's mark in that column. Otherwise it is 1 if the person chose that
    option, and 0 if not.
    """

    column_index: int
    value: Callable[[str], float | None]
    option: str = ""


class TotalMatch(NamedTuple):
    """The result of searching a table for a column of totals, and for the columns that add up to it.

    Columns are identified by their indices.
    """

    total: int | None = None
    check: TotalCheck | None = None
    counted: frozenset[int] = frozenset()  # the columns that the total adds up
    sums: Mapping[int, Collection[int]] = EMPTY  # for each column that is a sum, the columns that it adds up
    keys: Mapping[int, str] = EMPTY  # the keys that were inferred from the total
    reversed: frozenset[int] = frozenset()  # the columns that the total counts in reverse
    weights: Mapping[int, float] = EMPTY  # the number by which the total multiplies each counted column
    difference: float = 0  # the median of the total minus the items' sum, among the people for whom they differ
    first_row: int = 0  # the index of the first of those people

    @property
    def is_met(self) -> bool:
        """Whether the counted columns add up to the total for nearly everyone."""
        return bool(self.check and self.check.is_met)


class TotalChecker:
    """A search for the columns that add up to a total.

    The search uses a sample of the people, and its result is then checked on everyone.
    """

    def __init__(self, columns: Mapping[int, ItemColumn], known: Mapping[int, Item], missing: Collection[str]) -> None:
        """Take a sample of up to 400 people, and convert each column's cells to numbers where that is possible.

        `known` maps a column's index to its item in a bank or a key. `missing` holds the codes for no answer.
        """
        self.columns = columns
        people = min((len(column.cells) for column in columns.values()), default=0)
        rows = np.unique(np.linspace(0, people - 1, min(people, SAMPLE)).astype(int))
        self.samples = {
            i: Cells.compacted(column.cells.texts, column.cells.codes[rows]) for i, column in columns.items()
        }
        self.answers = {i: answer_counts(cells, missing) for i, cells in self.samples.items()}
        terms = (self._term(i, known.get(i), missing) for i in columns)
        self.terms = {term.column_index: term for term in terms if term}
        self.values = {i: self._values(term) for i, term in self.terms.items()}

    def check(self, totals: Sequence[int], likely: Collection[int], is_from_a_tool: bool) -> TotalMatch:
        """Find the column of people's totals, and the columns that add up to it.

        `totals` holds the indices of the columns that may be the total, and `likely` those of the columns that look
        like items. `is_from_a_tool` means that the importer of a testing tool's file has identified the total, so that
        no other sums are searched for.
        """
        totals = [i for i in totals if i in self.terms and (is_from_a_tool or len(self.answers[i]) > 1)]
        guess = [self.terms[i] for i in likely if i in self.terms and i not in totals]
        for total in totals if guess else ():
            if (found := self._fit(total, guess, sum_of_all)) and found.check and not found.check.differing:
                return found._replace(sums={total: found.counted})
        sums = {} if is_from_a_tool else find_sums(self.values, totals)
        basic_terms = [term for i, term in self.terms.items() if i not in sums and i not in totals]
        if totals:
            results = [self._explain_total(total, basic_terms) for total in totals]
        else:
            results = list(self._find_unnamed_total(sums, basic_terms, likely))
        if best := max(filter(None, results), key=lambda found: len(found.counted), default=None):
            assert best.total is not None
            return best._replace(sums={**sums, best.total: best.counted})
        return self._mismatch(totals[0], guess)._replace(sums=sums) if totals and guess else TotalMatch(sums=sums)

    def leaves_out(self, total_match: TotalMatch, indices: Collection[int]) -> bool:
        """Return whether any column in `indices` has marks other than 0, but is not counted in `total_match`."""
        return any(np.nan_to_num(self.values.get(i, 0)).any() for i in set(indices) - total_match.counted)

    def marks(self, index: int) -> Array:
        """Return each person's mark in the column at `index`, with NaN for a cell that has no mark.

        The result covers all the people, and not only the sample. The column must be one of `self.terms`.
        """
        return self._values(self.terms[index], everyone=True)

    def _term(self, index: int, item: Item | None, missing: Collection[str]) -> TotalTerm | None:
        """Return a `TotalTerm` that converts a column's cells to marks, or None if they cannot be converted.

        Chosen options become 1 or 0 by the item's key, numbers stay as they are, and ratings in words become 1, 2, 3
        and so on.
        """
        column, answers = self.columns[index], self.answers[index]
        item = item if item and item.key and not column.key else Item(key=column.key)
        normalized = {normalize_answer(text): count for text, count in answers.items()}
        if column.marks is None and item.key and (right := right_answers(item, normalized) & normalized.keys()):
            return TotalTerm(index, lambda text: float(normalize_answer(text) in right))
        if sum(count for text, count in answers.items() if _number(text) is not None) >= sum(answers.values()) / 2:
            return TotalTerm(index, lambda text: None if normalize_answer(text) in missing else _number(text))
        steps = {word: code for code, step in enumerate(rating_scale_of(answers) or (), 1) for word in step}
        return TotalTerm(index, lambda text: steps.get(normalize_answer(text))) if steps else None

    def _values(self, term: TotalTerm, everyone: bool = False) -> Array:
        """Return a term's value for each person in the sample, or for everyone."""
        cells = self.columns[term.column_index].cells if everyone else self.samples[term.column_index]
        return cells.each(term.value).clip(-limits.MAGNITUDE, limits.MAGNITUDE)

    def _explain_total(self, total: int, basic_terms: Sequence[TotalTerm]) -> TotalMatch | None:
        """Return a match that shows which columns add up to the column at index `total`, or None if none is found.

        The cells are first tried as marks, then as marks with codes such as 99 left out, and then as chosen options
        whose keys are unknown. The first attempt that succeeds is used.
        """
        signed = partial(sum_of_some, signed=True)
        return (
            self._fit(total, basic_terms, signed)
            or self._fit(total, self._without_codes(basic_terms), signed)
            or self._fit(total, self._with_options(total, basic_terms, of_numbers=False), sum_of_some)
            or self._fit(total, self._with_options(total, basic_terms, of_numbers=True), sum_of_some)
        )

    def _find_unnamed_total(
        self, sums: Mapping[int, Collection[int]], basic_terms: Sequence[TotalTerm], likely: Collection[int]
    ) -> Iterator[TotalMatch | None]:
        """Try the columns that could be people's totals, in a table where no header says "Total" or similar.

        Yield a `TotalMatch` for each attempt that succeeds, and None for each that fails.
        """
        if sums:
            # If both a sum and its percentage are present, the plain sum is the total.
            total = max(sums, key=lambda i: (len(sums[i]), self._is_plain_sum(i, sums[i])))
            # If columns duplicate each other, several sets give the total, so the likely items are tried first.
            yield self._fit(total, [term for term in basic_terms if term.column_index in likely], sum_of_all)
            yield self._fit(total, [self.terms[i] for i in sums[total]], sum_of_some)
        varied = sorted((term.column_index for term in basic_terms), key=lambda i: -len(self.answers[i]))
        unkeyed = sum(len(self.answers[i]) <= MOST_OPTIONS for i in self.columns.keys() - self.terms.keys())
        if unkeyed > len(basic_terms):
            candidates = [i for i in varied if 2 < len(self.answers[i]) < len(self.values[i])]
            for total in candidates[:MOST_TOTALS_FOR_KEYS]:
                yield self._fit(total, self._with_options(total, basic_terms, of_numbers=False), sum_of_some)

    def _is_plain_sum(self, total: int, parts: Collection[int]) -> bool:
        """Return whether, for most people, column `total` equals the unweighted sum of the columns `parts`."""
        return bool(np.isclose(np.nansum([self.values[i] for i in parts], axis=0), self.values[total]).mean() > 0.5)

    def _without_codes(self, terms: Sequence[TotalTerm]) -> list[TotalTerm]:
        """Return the terms with codes such as 99 treated as missing, or an empty list if there are no such codes."""
        codes = {}
        for term in terms:
            values = self.values[term.column_index]
            codes[term.column_index] = likely_missing_codes(values[np.isfinite(values)])
        if not any(codes.values()):
            return []
        return [term._replace(value=partial(_unless_among, term.value, codes[term.column_index])) for term in terms]

    def _with_options(self, total: int, basic_terms: Sequence[TotalTerm], of_numbers: bool) -> list[TotalTerm]:
        """Return the terms for finding unknown keys: one 0/1 indicator for each option of each column of options.

        For example, a column with the answers A, B and C gives three terms: "chose A", "chose B" and "chose C". The
        option whose term adds to people's totals is the item's key. The `basic_terms` of the other columns are included
        unchanged, except that of the column `total`.

        A column of numbers is treated as options only if `of_numbers` is true. The list is empty if no column holds
        options.
        """
        options = {}
        for i, answers in self.answers.items():
            normalized = {normalize_answer(text): text for text in answers}
            is_numeric = all(score_of(text) is not None for text in answers)
            may_hold_options = len(normalized) <= MOST_OPTIONS and (of_numbers or not is_numeric)
            if i != total and self.columns[i].marks is None and may_hold_options:
                options[i] = [TotalTerm(i, partial(_is_option, option), text) for option, text in normalized.items()]
        others = [term for term in basic_terms if term.column_index not in options and term.column_index != total]
        return [*others, *(term for own in options.values() for term in own)] if options else []

    def _fit(
        self, total: int, terms: Sequence[TotalTerm], search: Callable[[Array, Array], SumFormula | None]
    ) -> TotalMatch | None:
        """Return a `TotalMatch` if a weighted sum of the terms equals column `total` for nearly everyone, or None.

        `search` finds the weights from the sample. They are then checked on all the people.
        """
        given = np.isfinite(self.values[total])
        if not terms or not given.any():
            return None
        parts = np.nan_to_num([self._values(term)[given] for term in terms]).T
        found = search(parts, self.values[total][given])
        if found is None:
            return None
        used = [(term, weight) for term, weight in zip(terms, found.weights.tolist(), strict=True) if weight]
        differences = self._differences(total, used) - found.offset
        people, differing = int(np.isfinite(differences).sum()), int((abs(differences) > found.tolerance).sum())
        keys = _keys([term for term, _weight in used])
        if differing > max(EXCEPTIONS * people, 1) or keys is None:
            return None
        # A column that only subtracts marks is a penalty and not an item. But if the formula also adds a
        # constant, a negative weight means a reversed item.
        counted = frozenset(
            term.column_index
            for term, weight in used
            if found.offset > found.tolerance or np.nanmax(weight * self._values(term), initial=0) > 0
        )
        is_weighted = np.ptp([abs(weight) for _term, weight in used]) > 1e-3
        check = TotalCheck(self.columns[total].header, people, differing, is_met=True, is_weighted=bool(is_weighted))
        negative = frozenset(term.column_index for term, weight in used if weight < 0)
        weights = {term.column_index: abs(weight) for term, weight in used if term.column_index in counted}
        match = TotalMatch(total, check, counted, keys=keys, reversed=negative & counted, weights=weights)
        return match if len(counted) > 1 else None

    def _differences(self, total: int, terms: Sequence[tuple[TotalTerm, float]]) -> Array:
        """Return each person's total minus the weighted sum of the terms, or NaN if they have no total."""
        sums = sum(weight * np.nan_to_num(self._values(term, everyone=True)) for term, weight in terms)
        differences: Array = self._values(self.terms[total], everyone=True) - sums
        return differences

    def _mismatch(self, total: int, terms: Sequence[TotalTerm]) -> TotalMatch:
        """Return a `TotalMatch` that says for how many people, and by how much, column `total` differs from a sum.

        The sum is the unweighted sum of `terms`. The result is empty if nobody's total differs, or if the column is
        headed "Score" and seems to come from another test.
        """
        differences = self._differences(total, [(term, 1) for term in terms])
        differs = abs(differences) > 0.005 * len(terms)
        check = TotalCheck(self.columns[total].header, int(np.isfinite(differences).sum()), int(differs.sum()), False)
        # A score that hardly correlates with the items probably comes from another test.
        own, sums = np.nan_to_num([self.values[total], sum(np.nan_to_num(self._values(term)) for term in terms)])
        is_unrelated = not (own.std() and sums.std()) or np.corrcoef(own, sums)[0, 1] < RELATED
        if not differs.any() or (is_unrelated and is_one_of("score", check.column)):
            return TotalMatch()
        typical = float(np.median(differences[differs]))
        return TotalMatch(total, check, difference=typical, first_row=int(differs.argmax()))


def _keys(terms: Sequence[TotalTerm]) -> dict[int, str] | None:
    """Return the keys that a total implies, by column index, given the terms that were found to add up to it.

    A column's key consists of the options that add to the total, such as "B" or "A, C". Return None if a column has
    several such options and they are not all single letters, as that is not a plausible key.
    """
    options: dict[int, list[str]] = {}
    for term in terms:
        if term.option:
            options.setdefault(term.column_index, []).append(term.option)
    if any(len(own) > 1 and not all(len(text) == 1 and text.isalpha() for text in own) for own in options.values()):
        return None
    return {index: ", ".join(sorted(own)) for index, own in options.items()}


def _number(text: str) -> float | None:
    """Return a cell as a number, or None. For example, "85%" gives 85 and "3 / 5" gives 3."""
    number = score_of(text.removesuffix("%").partition("/")[0] if text.count("/") < 2 else text)
    return number_in(text) if number is None else number


def _is_option(option: str, text: str) -> float:
    """Return 1 if a cell is this normalised option, and otherwise 0."""
    return float(normalize_answer(text) == option)


def _unless_among(value: Callable[[str], float | None], codes: Collection[float], text: str) -> float | None:
    """Return a cell's value, or None if that value is one of the codes."""
    return None if value(text) in codes else value(text)
