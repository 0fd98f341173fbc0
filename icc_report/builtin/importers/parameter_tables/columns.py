"""One column for each field, judged by its cells as well as its header. Where a curve could be wrong, we ask."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import takewhile
from statistics import median
from string import ascii_uppercase
from typing import NoReturn

from icc_report import Question
from icc_report.builtin.importers.parameter_tables import unknown_columns
from icc_report.builtin.importers.parameter_tables.conversion import ASK_ZEROS, PADDED_LISTS
from icc_report.builtin.importers.parameter_tables.headers import Column, Headers, matches, normal
from icc_report.builtin.importers.parameter_tables.model_names import POLYTOMOUS, model_name
from icc_report.internal import Reading
from icc_report.toolkit import MISSING, Row, fold, quoted, some, to_number

ROW_NAMES = re.compile(r"|x|unnamed_0|_?1|index")
TRIMMINGS = re.compile(r"(?<=\d)\s*(\(.*\)|\[.*\]|±.*|[%*†]+)$")  # as in 0.20 (0.05), 20% and 0.2**
CLASSICAL_HEADERS = ("difficulty", "diff", "难度")
FEWEST_CLASSICAL_VALUES = 6  # fewer could all lie between 0 and 1 by chance
ROUNDING = 0.006  # of numbers printed to two decimals
LARGEST_LOGIT = 10
DISCRIMINATION = re.compile(r"(item_)?(disc[a-z]*|区分度?)")  # classical analyses have the word too, unlike "slope"
CLASSICAL_WORDS = re.compile(
    r"p|pval|pvalue|facility|correct|difficulty|rit|rir|rpb|r?p?bis|ptbis|biserial|难度|通过率|正确率|得分率"
)
OTHER_FORM = Reading("It is a parameter in another form, such as a logarithm or a percentage. Convert it in the file.")
ALL_ARE_META = Reading("Every column that is not recognised or mapped is other information", ("--rest-meta",))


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

    def ask_which(self, text: str, *readings: Reading) -> None:
        self.ask(Question(text, readings, self.header.line))

    def mapped(self, meaning: str, field: str, *columns: Column) -> Reading:
        """Return the reading in which the columns hold the field. --map can name only a header that is unique."""
        headers = [cell.strip() for cell in self.header.cells]
        if all(column.header and headers.count(column.header) == 1 for column in columns):
            return Reading(meaning, ("--map", f"{field}={','.join(column.header for column in columns)}"))
        return Reading(f"{meaning}. Give column {columns[0].at + 1} a header of its own.")

    def numbers(self, column: Column) -> Iterator[float]:
        for cell in self.filled[column.at]:
            value = to_number(TRIMMINGS.sub("", cell.strip()).strip("()"))
            if value is not None:
                yield value

    def has_numbers(self, column: Column) -> bool:
        return next(self.numbers(column), None) is not None

    def settle(self) -> list[Column]:
        """The columns that hold anything. Those with no field of their own become meta."""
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
        self.ask_about_difficulty(by_field)
        self.ask_about_discrimination(by_field, [c for c in columns if c in others or c.field == "meta"])
        self.ask_about_intercept(by_field)
        kept = self.without_leading_zeros(kept)
        if "a" not in by_field and not self.headers.layout.verbatim:
            kept = [_as_positions(column) for column in kept]
        return sorted([*kept, *_as_meta(others)], key=lambda column: (column.order, column.at))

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

        by_field: dict[tuple[str, int | str], list[Column]] = {}
        for column in sorted(columns, key=preference):
            if column.field:
                by_field.setdefault((column.field, column.key), []).append(column)
        for first, *others in by_field.values():
            rivals = [column for column in others if column.is_number and self.has_numbers(column)]
            if rivals and rivals[0].is_chosen:
                both = f"{quoted(first.header)} and {quoted(rivals[0].header)}"
                self.refuse(f"--map gives {first.field.removesuffix('_#')} both {both}. Rename one, or name only one.")
            if rivals and not first.is_chosen:
                self.ask_about_rivals(sorted([first, *rivals]))
        return [first for first, *_ in by_field.values()]

    def ask_about_rivals(self, rivals: Sequence[Column]) -> None:
        field = rivals[0].field.removesuffix("_#")
        readings = []
        for column in rivals:
            meaning = f"It is {quoted(column.header)}"
            if column.is_list:  # --map would make this column the first of the list
                readings.append(self.mapped(meaning, "meta", *(other for other in rivals if other != column)))
            else:
                readings.append(self.mapped(meaning, field, column))
        headers = some(quoted(column.header) for column in rivals)
        self.ask_which(f"The columns {headers} could each be {field}.", *readings)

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
            unknown = unknown_columns.Unknown(column, list(self.numbers(column)))
            is_numeric = 2 * len(unknown.values) >= max(len(self.filled[column.at]), 1)
            if not column.field and is_numeric and unknown_columns.may_be_parameter(unknown, kept, self.headers):
                unknowns.append(unknown)
        if reason := unknown_columns.unusable(unknowns, kept):
            self.refuse(reason)
        for column, values in unknowns:
            fields = unknown_columns.possible_fields(values, kept, is_alone=len(unknowns) == 1)
            readings = [self.mapped(f"It is {meaning}", field, column) for field, meaning in fields]
            meta = self.mapped("It is other information", "meta", column)
            readings += [OTHER_FORM, meta]
            if len(unknowns) > 1 or not meta.options:
                readings.append(ALL_ARE_META)
            name = quoted(column.header) if column.header else f"{column.at + 1}, which has no header,"
            span = f"{min(values):.3g} to {max(values):.3g}"
            self.ask_which(f"The column {name} may be a parameter. Its values are {span}.", *readings)

    def ask_about_difficulty(self, by_field: dict[str, Column]) -> None:
        b = by_field.get("b")
        if b is None or b.is_chosen or "c" in by_field or normal(b.header) not in CLASSICAL_HEADERS:
            return
        shares = list(self.numbers(b))
        correlations = list(self.numbers(by_field["a"])) if "a" in by_field else []
        if not shares or min(shares) < 0 or any(abs(value) > 1 for value in correlations):
            return
        are_shares = max(shares) <= 1 and len(shares) + len(correlations) >= FEWEST_CLASSICAL_VALUES
        are_percentages = max(shares) <= 100 and median(shares) > LARGEST_LOGIT and "population_sd" not in by_field
        if are_shares or are_percentages:
            self.ask_which(
                f"The values of {quoted(b.header)} could all be shares correct, as in a classical analysis.",
                self.mapped("They are IRT difficulties", "b", b),
                Reading("They are shares correct, which give no curves. Use the file of responses instead."),
            )

    def ask_about_discrimination(self, by_field: dict[str, Column], others: Sequence[Column]) -> None:
        a = by_field.get("a")
        if a is None or a.is_chosen or not DISCRIMINATION.fullmatch(normal(a.header)) or "irt" in fold(a.header):
            return
        values = set(self.numbers(a))
        if values <= {1} or any(abs(value) > 1 for value in values):
            return
        for column in others:
            if self.has_numbers(column) and any(map(CLASSICAL_WORDS.fullmatch, normal(column.header).split("_"))):
                self.ask_which(
                    f"The values of {quoted(a.header)} all lie within ±1, and {quoted(column.header)} stands beside "
                    "it, so it may be a classical index.",
                    self.mapped("It is the IRT slope", "a", a),
                    self.mapped("It is a classical index", "meta", a),
                )
                return

    def ask_about_intercept(self, by_field: dict[str, Column]) -> None:
        if not by_field.keys() >= {"a", "b", "c"} or by_field["c"].is_chosen or normal(by_field["c"].header) != "c":
            return
        rows = [[to_number(row.cells[by_field[name].at]) for name in "abc"] for row in self.rows]
        triples = [(a, b, c) for a, b, c in rows if a is not None and b is not None and c is not None]
        fits = all(abs(c + a * b) <= ROUNDING * (1 + abs(a) + abs(b)) for a, b, c in triples)
        if fits and any(c for _, _, c in triples):
            self.ask_which(
                "In every row c is -a × b, so it may be the intercept, as IRTPRO and flexMIRT print it.",
                self.mapped("It is the intercept", "intercept", by_field["c"]),
                self.mapped("It is the lower asymptote (guessing)", "c", by_field["c"]),
            )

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
