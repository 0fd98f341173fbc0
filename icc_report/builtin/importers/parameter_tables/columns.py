"""Decide what each column of a parameter table holds (its field), from its cells as well as its header.

Where a wrong choice would give a wrong curve, the user is asked.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import takewhile
from statistics import median
from string import ascii_uppercase
from typing import NoReturn

from icc_report import Question
from icc_report.builtin.importers.parameter_tables import unknown_columns
from icc_report.builtin.importers.parameter_tables.conversion import ASK_ZEROS, PADDED_LISTS
from icc_report.builtin.importers.parameter_tables.headers import Column, HeaderReader, matches, normalize_header
from icc_report.builtin.importers.parameter_tables.model_names import POLYTOMOUS, model_name
from icc_report.internal import Reading
from icc_report.toolkit import MISSING, Row, fold, quoted, some, to_number

ROW_NAMES = re.compile(r"|x|unnamed_0|_?1|index")
ANNOTATION = re.compile(r"(?<=\d)\s*(\(.*\)|\[.*\]|±.*|[%*†]+)$")  # as in 0.20 (0.05), 20% and 0.2**
CLASSICAL_HEADERS = ("difficulty", "diff", "难度")
FEWEST_CLASSICAL_VALUES = 6  # fewer could all lie between 0 and 1 by chance
ROUNDING = 0.006  # the largest error in a number that is printed to two decimals
LARGEST_LOGIT = 10
DISCRIMINATION = re.compile(r"(item_)?(disc[a-z]*|区分度?)")  # unlike "slope", also a classical term
CLASSICAL_WORDS = re.compile(
    r"p|pval|pvalue|facility|correct|difficulty|rit|rir|rpb|r?p?bis|ptbis|biserial|难度|通过率|正确率|得分率"
)
TAM_ITEM_IRT = re.compile(r"item,alpha,beta(,tau\.Cat\d+)*")  # the headers of TAM's $item_irt
IN_ANOTHER_FORM = Reading(
    "It is a parameter in another form, such as a logarithm or a percentage. Convert it in the file."
)
ALL_ARE_META = Reading("Every column that is not recognised or mapped is other information", ("--rest-meta",))


class ColumnResolver:
    """The rules that decide what each column of one table holds. `resolve` applies them all."""

    def __init__(
        self, headers: HeaderReader, header: Row, rows: Sequence[Row], ask: Callable[[Question], None]
    ) -> None:
        self.headers = headers
        self.options = headers.source.options
        self.header = header
        self.rows = rows
        self.ask = ask
        cells = dict(enumerate(zip(*(row.cells for row in rows), strict=True)))
        self.used = {index for index, column in cells.items() if any(map(str.strip, column))}
        self.filled = {index: [cell for cell in column if fold(cell) not in MISSING] for index, column in cells.items()}

    def refuse(self, message: str) -> NoReturn:
        self.headers.source.refuse(message, self.header.line)

    def ask_which(self, text: str, *readings: Reading) -> None:
        """Ask the user which of several interpretations (`readings`) of the table is right."""
        self.ask(Question(text, readings, self.header.line))

    def reading_with_map(self, meaning: str, field: str, *columns: Column) -> Reading:
        """Return a possible answer to a question for the user, which says that these columns hold `field`.

        The answer has the text `meaning`, and the --map option by which the user chooses it. --map can name only a
        unique header, so for an empty or repeated header the answer tells the user to change the header instead.
        """
        headers = [cell.strip() for cell in self.header.cells]
        if all(column.header and headers.count(column.header) == 1 for column in columns):
            return Reading(meaning, ("--map", f"{field}={','.join(column.header for column in columns)}"))
        return Reading(f"{meaning}. Give column {columns[0].position + 1} a header of its own.")

    def numbers(self, column: Column) -> Iterator[float]:
        """Yield the numbers in a column, ignoring any brackets, percent signs or asterisks after them."""
        for cell in self.filled[column.position]:
            value = to_number(ANNOTATION.sub("", cell.strip()).strip("()"))
            if value is not None:
                yield value

    def number_in(self, row: Row, column: Column | None) -> float | None:
        """Return a row's number in a column, or None if there is no such number or column."""
        return to_number(row.cells[column.position]) if column else None

    def has_numbers(self, column: Column) -> bool:
        return next(self.numbers(column), None) is not None

    def resolve(self) -> list[Column]:
        """Return the columns that are not empty, each with its field.

        An unrecognised column gets the field `meta`, which is for extra information about an item.
        """
        columns = self.with_model(self.with_options(self.nonempty_columns()))
        self.refuse_unsupported(columns)
        kept = self.one_for_each_field(columns)
        others = [column for column in columns if column not in kept]
        if others and others[0] == columns[0] and ROW_NAMES.fullmatch(normalize_header(others[0].header)):
            if not any(column.field == "id" for column in kept):
                kept.append(others.pop(0)._replace(field="id"))
            elif all(cell.strip().isdecimal() for cell in self.filled[others[0].position]):
                del others[0]
        self.ask_about_unknown(others, kept)
        by_field = {column.field: column for column in kept}
        self.ask_about_difficulty(by_field)
        self.ask_about_discrimination(by_field, [c for c in columns if c in others or c.field == "meta"])
        self.ask_about_intercept(by_field)
        self.ask_about_tam(by_field)
        if self.headers.preset.name == "mirt":
            self.ask_about_ideal_points(by_field)
            self.ask_about_tutz(by_field, kept)
        kept = self.without_leading_zeros(kept)
        if "a" not in by_field and not self.headers.preset.verbatim:
            kept = [_as_positions(column) for column in kept]
        return sorted([*kept, *_as_meta(others)], key=lambda column: (column.order, column.position))

    def nonempty_columns(self) -> list[Column]:
        """Return the columns that have any value, except those that the preset ignores.

        NA counts as a value only in a column that is known to hold text, such as the ids.
        """
        columns = [c for c in self.headers.read(self.header) if c.position in self.used and c.field != "ignore"]
        return [column for column in columns if self.filled[column.position] or (column.field and not column.is_number)]

    def with_options(self, columns: list[Column]) -> list[Column]:
        """Return the columns, with those headed A, B, C… given another field if they are not the parameters a, b, c.

        They get the field `option` if they seem to hold the texts of an item's options. They get the field `meta`
        (extra information) if they seem to hold the proportion of people who chose each option.
        """
        by_header = {column.header: column for column in columns if not column.is_mapped}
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
        return [Column(c.position, c.header, field, c.header) if c in letters else c for c in columns]

    def with_model(self, columns: list[Column]) -> list[Column]:
        """Return the columns, with the field `model` given to an unrecognised column whose cells all name models.

        Nothing changes if the table already has a column of models.
        """
        fields = {column.field for column in columns}
        if "model" in fields:
            return columns
        known = self.headers.source.models
        possible = {"", *known, *POLYTOMOUS}
        # "Graded" and "partial credit" may only say how items are marked, so the table must also have steps.
        if not any(column.is_list for column in columns):
            possible -= POLYTOMOUS
        if "a" in fields:
            possible.discard("pcm")
        for column in columns:
            cells = self.filled[column.position]
            if column.field or not all(model_name(cell, known) in possible for cell in cells):
                continue
            if any(model_name(cell, known) for cell in cells):
                return [column._replace(field="model") if other == column else other for other in columns]
        return columns

    def one_for_each_field(self, columns: Sequence[Column]) -> list[Column]:
        """Return one column for each field, choosing the best match where several headers name the same field.

        If several of those columns hold numbers, as 'a' and 'slope' might, the user is asked which to use.
        """

        def preference(column: Column) -> tuple[bool, int]:
            return column.is_number and not self.has_numbers(column), column.rank

        by_field: dict[tuple[str, int | str], list[Column]] = {}
        for column in sorted(columns, key=preference):
            if column.field:
                by_field.setdefault((column.field, column.key), []).append(column)
        for first, *others in by_field.values():
            candidates = [column for column in others if column.is_number and self.has_numbers(column)]
            if candidates and candidates[0].is_mapped:
                both = f"{quoted(first.header)} and {quoted(candidates[0].header)}"
                self.refuse(f"--map gives {first.field.removesuffix('_#')} both {both}. Rename one, or name only one.")
            if candidates and not first.is_mapped:
                self.ask_which_column(sorted([first, *candidates]))
        return [first for first, *_ in by_field.values()]

    def ask_which_column(self, candidates: Sequence[Column]) -> None:
        """Ask which of several columns holds the field that all their headers name."""
        field = candidates[0].field.removesuffix("_#")
        readings = []
        for column in candidates:
            meaning = f"It is {quoted(column.header)}"
            if column.is_list:  # --map would make this column the first of the list
                readings.append(
                    self.reading_with_map(meaning, "meta", *(other for other in candidates if other != column))
                )
            else:
                readings.append(self.reading_with_map(meaning, field, column))
        headers = some(quoted(column.header) for column in candidates)
        self.ask_which(f"The columns {headers} could each be {field}.", *readings)

    def refuse_unsupported(self, columns: Sequence[Column]) -> None:
        """Refuse the table if a header shows that it is from a model that is not supported."""
        for pattern, reason in self.headers.preset.refused.items():
            for column in columns:
                if not column.is_mapped and matches(pattern, column.header):
                    self.refuse(f"The table has a column {quoted(column.header)}. {reason}.")

    def ask_about_unknown(self, others: Sequence[Column], kept: Sequence[Column]) -> None:
        """Ask about each unknown column of numbers that could be a parameter.

        If a parameter were treated as extra information, the item would get a wrong curve without any warning.
        """
        if self.options.rest_meta or self.headers.preset.complete:
            return
        unknowns = []
        for column in others:
            unknown = unknown_columns.UnknownColumn(column, list(self.numbers(column)))
            is_numeric = 2 * len(unknown.values) >= max(len(self.filled[column.position]), 1)
            if not column.field and is_numeric and unknown_columns.may_be_parameter(unknown, kept, self.headers):
                unknowns.append(unknown)
        if reason := unknown_columns.why_unusable(unknowns, kept):
            self.refuse(reason)
        for column, values in unknowns:
            fields = unknown_columns.possible_fields(values, kept, is_alone=len(unknowns) == 1)
            readings = [self.reading_with_map(f"It is {meaning}", field, column) for field, meaning in fields]
            meta = self.reading_with_map("It is other information", "meta", column)
            readings += [IN_ANOTHER_FORM, meta]
            if len(unknowns) > 1 or not meta.options:
                readings.append(ALL_ARE_META)
            name = quoted(column.header) if column.header else f"{column.position + 1}, which has no header,"
            span = f"{min(values):.3g} to {max(values):.3g}"
            self.ask_which(f"The column {name} may be a parameter. Its values are {span}.", *readings)

    def ask_about_difficulty(self, by_field: dict[str, Column]) -> None:
        """Ask about a column headed "difficulty" whose values could be proportions correct."""
        b = by_field.get("b")
        if b is None or b.is_mapped or "c" in by_field or normalize_header(b.header) not in CLASSICAL_HEADERS:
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
                self.reading_with_map("They are IRT difficulties", "b", b),
                Reading("They are shares correct, which give no curves. Use the file of responses instead."),
            )

    def ask_about_discrimination(self, by_field: dict[str, Column], others: Sequence[Column]) -> None:
        """Ask about a column headed "discrimination" that could be a classical index."""
        a = by_field.get("a")
        if (
            a is None
            or a.is_mapped
            or not DISCRIMINATION.fullmatch(normalize_header(a.header))
            or "irt" in fold(a.header)
        ):
            return
        values = set(self.numbers(a))
        if values <= {1} or any(abs(value) > 1 for value in values):
            return
        for column in others:
            if self.has_numbers(column) and any(
                map(CLASSICAL_WORDS.fullmatch, normalize_header(column.header).split("_"))
            ):
                self.ask_which(
                    f"The values of {quoted(a.header)} all lie within ±1, and the table also has "
                    f"{quoted(column.header)}, so it may be a classical index.",
                    self.reading_with_map("It is the IRT slope", "a", a),
                    self.reading_with_map("It is a classical index", "meta", a),
                )
                return

    def ask_about_intercept(self, by_field: dict[str, Column]) -> None:
        """Ask about a column headed c that equals -a × b, and so could be the intercept."""
        if (
            not by_field.keys() >= {"a", "b", "c"}
            or by_field["c"].is_mapped
            or normalize_header(by_field["c"].header) != "c"
        ):
            return
        rows = [[to_number(row.cells[by_field[name].position]) for name in "abc"] for row in self.rows]
        triples = [(a, b, c) for a, b, c in rows if a is not None and b is not None and c is not None]
        fits = all(abs(c + a * b) <= ROUNDING * (1 + abs(a) + abs(b)) for a, b, c in triples)
        if fits and any(c for _, _, c in triples):
            self.ask_which(
                "In every row c is -a × b, so it may be the intercept, as IRTPRO and flexMIRT print it.",
                self.reading_with_map("It is the intercept", "intercept", by_field["c"]),
                self.reading_with_map("It is the lower asymptote (guessing)", "c", by_field["c"]),
            )

    def ask_about_tam(self, by_field: dict[str, Column]) -> None:
        """Ask about guessing and category slopes if the table has exactly the headers of TAM's $item_irt.

        That table leaves both out, even if the model had them. Nothing is asked if every slope is 1, as in a Rasch
        model.
        """
        headers = ",".join(filter(None, map(str.strip, self.header.cells)))
        a = by_field.get("a")
        if a and not a.is_mapped and TAM_ITEM_IRT.fullmatch(headers) and set(self.numbers(a)) != {1}:
            self.ask_which(
                "The table has the headers of TAM's $item_irt, which leaves out guessing and free category slopes.",
                self.reading_with_map("The items have no guessing, and one slope each", "a", a),
                Reading("They may have either. Export fit$item instead."),
            )

    def ask_about_ideal_points(self, by_field: dict[str, Column]) -> None:
        """Ask whether the items in a table from mirt are ideal-point items, if some have d but no g.

        mirt writes g for every logistic item, even if it is 0. Ideal-point items are not supported.
        """
        d, g = by_field.get("intercept"), by_field.get("c")
        if d is None or d.is_mapped:
            return
        if any(self.number_in(row, d) is not None and self.number_in(row, g) is None for row in self.rows):
            self.ask_which(
                f"Some items have {quoted(d.header)} but no g, which is how mirt writes its ideal type.",
                self.reading_with_map("They are logistic items, and their g was removed", "intercept", d),
                Reading("They are of the ideal type, which is not supported. Export a fit of 2PL or 3PL items."),
            )

    def ask_about_tutz(self, by_field: dict[str, Column], kept: Sequence[Column]) -> None:
        """Ask whether the items in a table from mirt are graded or sequential (Tutz), if that is in doubt.

        mirt writes the same columns for both, but fixes the slopes of Tutz items at 1. So the user is asked if all the
        items that look graded have a slope of 1.
        """
        intercepts = [column for column in kept if column.field == "intercepts_#"]
        if len(intercepts) < 2 or intercepts[0].is_mapped:
            return
        polytomous = [row for row in self.rows if self.number_in(row, intercepts[1]) is not None]
        graded = [row for row in polytomous if self.number_in(row, by_field.get("base")) is None]
        if {self.number_in(row, by_field.get("a")) for row in graded} == {1}:
            self.ask_which(
                "The items with several intercepts all have a slope of 1, which is how mirt writes its Tutz type.",
                self.reading_with_map("They are graded items", "intercepts", *intercepts),
                Reading("They are of the Tutz type, which is not supported. Export a fit of Rasch or graded items."),
            )

    def without_leading_zeros(self, kept: list[Column]) -> list[Column]:
        """Return the columns without a first step that is 0 for every item.

        Some programs print such a step for the lowest score.
        """
        steps = [column for column in kept if column.field.removesuffix("_#") in PADDED_LISTS]
        first = min(steps, key=lambda column: column.order, default=None)
        if first is None or self.headers.preset.verbatim or self.options.zeros == "steps" or any(self.numbers(first)):
            return kept
        if first.order > 0 or first.is_mapped:
            others_vary = any(any(self.numbers(column)) for column in steps)
            if len(self.filled[first.position]) < 2 or not others_vary:
                return kept
            if self.options.zeros is None:
                self.ask(ASK_ZEROS._replace(line=self.header.line))
        return [column for column in kept if (column.field.removeprefix("se_"), column.key) != (first.field, first.key)]


def _as_positions(column: Column) -> Column:
    """Return a column of thresholds with its field changed to `positions_#`, which means "thresholds or steps".

    This is for tables without a slope, because Rasch programs also call partial-credit steps "thresholds". Any other
    column, and any that the user named with --map, is returned unchanged.
    """
    if column.is_mapped:
        return column
    return column._replace(field=column.field.replace("thresholds_#", "positions_#"))


def _as_meta(columns: Sequence[Column]) -> Iterator[Column]:
    """Yield the columns with the field `meta` (extra information), each under the name in its header.

    If a header is empty or repeats an earlier one, the column's number is added, as in "Notes column 7".
    """
    first = {column.header: column for column in reversed(columns) if column.header}
    for column in columns:
        name = column.header if first.get(column.header) == column else f"{column.header} column {column.position + 1}"
        yield Column(column.position, column.header, "meta", name.strip(), column.rank)
