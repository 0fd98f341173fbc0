"""One column for each field, judged by its cells as well as its header. Where a curve could be wrong, we ask."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import takewhile
from statistics import median
from string import ascii_uppercase
from typing import NoReturn

from icc_report import Question
from icc_report.builtin.importers.parameter_tables import doubts
from icc_report.builtin.importers.parameter_tables.headers import Column, Headers, matches, normal
from icc_report.builtin.importers.parameter_tables.model_names import POLYTOMOUS, model_name
from icc_report.builtin.importers.parameter_tables.parameters import ASK_ZEROS, PADDED_LISTS
from icc_report.toolkit import MISSING, Row, fold, quoted, suggest, to_number

ROW_NAMES = re.compile(r"|x|unnamed_0|_?1|index")
TRIMMINGS = re.compile(r"(?<=\d)\s*(\(.*\)|\[.*\]|±.*|[%*†]+)$")  # as in 0.20 (0.05), 20% and 0.2**
CLASSICAL_HEADERS = ("difficulty", "diff", "难度")
FEWEST_CLASSICAL_VALUES = 6  # fewer could all lie between 0 and 1 by chance
ROUNDING = 0.006  # of numbers printed to two decimals
CLASSICAL = (
    "The values of {b} could all be shares correct, as in a classical analysis, which are no IRT parameters. "
    "Use 'calibrate' on the responses or, if these are IRT difficulties, pass --map \"b={b}\"."
)
DISCRIMINATION = re.compile(r"(item_)?(disc[a-z]*|区分度?)")  # classical analyses have the word too, unlike "slope"
CLASSICAL_WORDS = re.compile(
    r"p|pval|pvalue|facility|correct|difficulty|rit|rir|rpb|r?p?bis|ptbis|biserial|难度|通过率|正确率|得分率"
)
MAY_BE_CLASSICAL = (
    "The values of {a} all lie within ±1, and {beside} stands beside it, so it may be a classical index and no slope. "
    'Pass --map "a={a}" if it is the IRT slope, or --map "meta={a}" if it is not.'
)
C_IS_INTERCEPT = (
    "In every row {c} is -a × b, so it may be the intercept, as IRTPRO and flexMIRT print it. "
    "Pass --map intercept={c}, or --map c={c} if it is guessing."
)


class Columns:
    def __init__(self, headers: Headers, header: Row, rows: Sequence[Row], ask: Callable[[Question], None]) -> None:
        self.headers = headers
        self.options = headers.source.options
        self.header = header
        self.rows = rows
        self.ask = ask
        cells = dict(enumerate(zip(*(row.cells for row in rows), strict=True)))
        self.used = {at for at, column in cells.items() if any(map(str.strip, column))}
        self.filled = {at: [cell for cell in column if fold(cell) not in MISSING] for at, column in cells.items()}

    def refuse(self, message: str) -> NoReturn:
        self.headers.source.refuse(message, self.header.line)

    def numbers(self, column: Column) -> Iterator[float]:
        for cell in self.filled[column.at]:
            value = to_number(TRIMMINGS.sub("", cell.strip()).strip("()"))
            if value is not None:
                yield value

    def has_numbers(self, column: Column) -> bool:
        return next(self.numbers(column), None) is not None

    def settle(self) -> list[Column]:
        """The columns that hold anything. Those with no field of their own become meta."""
        self.refuse_absent_choices()
        columns = self.with_model(self.with_options(self.filled_columns()))
        self.refuse_unsupported(columns)
        kept = self.one_for_each_field(columns)
        others = [column for column in columns if column not in kept]
        if others and others[0] == columns[0] and ROW_NAMES.fullmatch(normal(others[0].header)):
            if not any(column.field == "id" for column in kept):
                kept.append(others.pop(0)._replace(field="id"))
            elif all(cell.strip().isdecimal() for cell in self.filled[others[0].at]):
                del others[0]
        self.ask_about_unknown(others, kept)
        by_field = {column.field: column for column in kept}
        self.refuse_classical(by_field)
        self.ask_about_discrimination(by_field, [c for c in columns if c in others or c.field == "meta"])
        self.ask_about_intercept(by_field)
        kept = self.without_leading_zeros(kept)
        if "a" not in by_field and not self.headers.layout.verbatim:
            kept = [_as_positions(column) for column in kept]
        return sorted([*kept, *_as_meta(others)], key=lambda column: (column.order, column.at))

    def refuse_absent_choices(self) -> None:
        for column in self.headers.chosen([cell.strip() for cell in self.header.cells]):
            if column.at < 0:
                known = filter(None, self.header.cells)
                self.refuse(f"There is no column {quoted(column.header)}. {suggest(column.header, known)}")

    def filled_columns(self) -> list[Column]:
        """A text field may hold NA as its text."""
        columns = [c for c in self.headers.read(self.header) if c.at in self.used and c.field != "ignore"]
        return [column for column in columns if self.filled[column.at] or (column.field and not column.is_number)]

    def with_options(self, columns: list[Column]) -> list[Column]:
        """Beside a key, columns headed A, B, C… may be the options, or the share who chose each."""
        by_header = {column.header: column for column in columns if not column.is_chosen}
        letters = [by_header[letter] for letter in takewhile(by_header.__contains__, ascii_uppercase)]
        if len(letters) < 2:
            return columns
        sums = [sum(row) for row in zip(*map(self.numbers, letters), strict=False)]
        are_shares = len(sums) > 1 and all(abs(total - 1) < 0.025 or abs(total - 100) < 2.5 for total in sums)
        has_other_b = any(c.field == "b" and c not in letters and self.has_numbers(c) for c in columns)
        has_key = any(column.field == "key" for column in columns)
        if are_shares and has_other_b:
            field = "meta"
        elif has_key and (not sums or (len(letters) > 3 and has_other_b)):
            field = "option"
        else:
            return columns
        return [Column(c.at, c.header, field, c.header) if c in letters else c for c in columns]

    def with_model(self, columns: list[Column]) -> list[Column]:
        """A column that holds nothing but the names of models is the model's, whatever its header."""
        fields = {column.field for column in columns}
        if "model" in fields:
            return columns
        known = self.headers.source.models
        possible = {"", *known, *POLYTOMOUS}
        # "Graded" and "partial credit" also say how items are marked. They are models only where the columns agree.
        if not any(column.is_list for column in columns):
            possible -= POLYTOMOUS
        if "a" in fields:
            possible.discard("pcm")
        for column in columns:
            cells = self.filled[column.at]
            if column.field or not all(model_name(cell, known) in possible for cell in cells):
                continue
            if any(model_name(cell, known) for cell in cells):
                return [column._replace(field="model") if other == column else other for other in columns]
        return columns

    def one_for_each_field(self, columns: Sequence[Column]) -> list[Column]:
        def preference(column: Column) -> tuple[bool, int]:
            return column.is_number and not self.has_numbers(column), column.rank

        best: dict[tuple[str, int | str], Column] = {}
        for column in sorted(columns, key=preference):
            first = best.setdefault((column.field, column.key), column)
            if first == column or not column.is_number or not self.has_numbers(column):
                continue
            field = first.field.removesuffix("_#")
            both = f"{quoted(first.header)} and {quoted(column.header)}"
            if column.is_chosen:
                self.refuse(f"--map gives {field} both {both}. Rename one, or name only one.")
            if not first.is_chosen:
                text = f"The columns {both} could each be {field}. Choose with --map {field}=COLUMN."
                self.ask(Question(text, ("--map", f"{field}={first.header}"), self.header.line))
        return [column for column in best.values() if column.field]

    def refuse_unsupported(self, columns: Sequence[Column]) -> None:
        for pattern, reason in self.headers.layout.refused.items():
            for column in columns:
                if not column.is_chosen and matches(pattern, column.header):
                    self.refuse(f"The table has a column {quoted(column.header)}. {reason}.")

    def ask_about_unknown(self, others: Sequence[Column], kept: Sequence[Column]) -> None:
        """A parameter that was taken for meta would give a wrong curve without a word."""
        if self.options.rest_meta or self.headers.layout.complete:
            return
        unknowns = []
        for column in others:
            unknown = doubts.Unknown(column, list(self.numbers(column)))
            is_numeric = 2 * len(unknown.values) >= max(len(self.filled[column.at]), 1)
            if not column.field and is_numeric and doubts.may_be_parameter(unknown, kept, self.headers):
                unknowns.append(unknown)
        if reason := doubts.unusable(unknowns, kept):
            self.refuse(reason)
        if unknowns:
            self.ask(doubts.question_about(unknowns, kept, self.headers, self.header.line))

    def refuse_classical(self, by_field: dict[str, Column]) -> None:
        b = by_field.get("b")
        if b is None or b.is_chosen or "c" in by_field or normal(b.header) not in CLASSICAL_HEADERS:
            return
        shares = list(self.numbers(b))
        correlations = list(self.numbers(by_field["a"])) if "a" in by_field else []
        if not shares or min(shares) < 0 or any(abs(value) > 1 for value in correlations):
            return
        are_shares = max(shares) <= 1 and len(shares) + len(correlations) >= FEWEST_CLASSICAL_VALUES
        are_percentages = (
            max(shares) <= 100 and median(shares) > doubts.LARGEST_LOGIT and "population_sd" not in by_field
        )
        if are_shares or are_percentages:
            self.refuse(CLASSICAL.format(b=b.header))

    def ask_about_discrimination(self, by_field: dict[str, Column], others: Sequence[Column]) -> None:
        a = by_field.get("a")
        if a is None or a.is_chosen or not DISCRIMINATION.fullmatch(normal(a.header)) or "irt" in fold(a.header):
            return
        values = set(self.numbers(a))
        if values <= {1} or any(abs(value) > 1 for value in values):
            return
        for column in others:
            if self.has_numbers(column) and any(map(CLASSICAL_WORDS.fullmatch, normal(column.header).split("_"))):
                text = MAY_BE_CLASSICAL.format(a=a.header, beside=quoted(column.header))
                self.ask(Question(text, (), self.header.line))
                return

    def ask_about_intercept(self, by_field: dict[str, Column]) -> None:
        if not by_field.keys() >= {"a", "b", "c"} or by_field["c"].is_chosen or normal(by_field["c"].header) != "c":
            return
        rows = [[to_number(row.cells[by_field[name].at]) for name in "abc"] for row in self.rows]
        triples = [(a, b, c) for a, b, c in rows if a is not None and b is not None and c is not None]
        fits = all(abs(c + a * b) <= ROUNDING * (1 + abs(a) + abs(b)) for a, b, c in triples)
        if fits and any(c for _, _, c in triples):
            header = by_field["c"].header
            self.ask(Question(C_IS_INTERCEPT.format(c=header), ("--map", f"intercept={header}"), self.header.line))

    def without_leading_zeros(self, kept: list[Column]) -> list[Column]:
        """Some programs print a step for the lowest score too, which is always 0."""
        steps = [column for column in kept if column.field.removesuffix("_#") in PADDED_LISTS]
        first = min(steps, key=lambda column: column.order, default=None)
        if first is None or self.headers.layout.verbatim or self.options.zeros == "steps" or any(self.numbers(first)):
            return kept
        if first.order > 0 or first.is_chosen:
            others_vary = any(any(self.numbers(column)) for column in steps)
            if len(self.filled[first.at]) < 2 or not others_vary:
                return kept
            if self.options.zeros is None:
                self.ask(ASK_ZEROS._replace(line=self.header.line))
        return [column for column in kept if (column.field.removeprefix("se_"), column.key) != (first.field, first.key)]


def _as_positions(column: Column) -> Column:
    """Without a slope, "threshold" is also the Rasch school's word for a partial-credit step."""
    if column.is_chosen:
        return column
    return column._replace(field=column.field.replace("thresholds_#", "positions_#"))


def _as_meta(columns: Sequence[Column]) -> Iterator[Column]:
    first = {column.header: column for column in reversed(columns) if column.header}
    for column in columns:
        name = column.header if first.get(column.header) == column else f"{column.header} column {column.at + 1}"
        yield Column(column.at, column.header, "meta", name.strip(), column.rank)
