"""One column for each field, judged by its cells as well as its header. Where a curve could be wrong, we ask."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import takewhile
from string import ascii_uppercase
from typing import NoReturn

from icc_report.bank.fields import fold, to_number
from icc_report.builtin.importers.tables.headers import ERROR, Column, Headers, matches, normal
from icc_report.errors import quoted, suggest
from icc_report.tables import MISSING, Row

RESEMBLES = re.compile(
    r"(^|_)([abcd]|[abc][ij]|slope|disc\w*|diff\w*|guess\w*|asymptote|slip\w*|steps?|thresh\w*|loc)(_|$)|难度|区分|猜测"
)
ROW_NAMES = re.compile(r"|x|unnamed_0|_?1|index")
WHAT_D_MEANS = (
    "The column {d} means different things in different programs. Pass --map u={d} for an upper asymptote (or "
    "--preset catr), --map intercept={d} for an intercept, or --map scaling_constant={d}."
)
CLASSICAL = (
    "Every value of {b} is between 0 and 1, as for the share correct in a classical analysis, which is no IRT "
    "parameter. Use 'calibrate' on the responses or, if these are IRT difficulties, pass --map 'b={b}'."
)


class Columns:
    def __init__(self, headers: Headers, header: Row, rows: Sequence[Row]) -> None:
        self.headers = headers
        self.header = header
        cells = dict(enumerate(zip(*(row.cells for row in rows), strict=True)))
        self.used = {at for at, column in cells.items() if any(map(str.strip, column))}
        self.filled = {at: [cell for cell in column if fold(cell) not in MISSING] for at, column in cells.items()}

    def refuse(self, message: str) -> NoReturn:
        self.headers.source.refuse(message, self.header.line)

    def numbers(self, column: Column) -> Iterator[float]:
        values = (to_number(cell.strip("() %")) for cell in self.filled[column.at])
        return (value for value in values if value is not None)

    def has_numbers(self, column: Column) -> bool:
        return next(self.numbers(column), None) is not None

    def settle(self) -> list[Column]:
        """The columns that hold anything. Those with no field of their own become meta."""
        for column in self.headers.chosen([cell.strip() for cell in self.header.cells]):
            if column.at < 0:
                known = filter(None, self.header.cells)
                self.refuse(f"There is no column {quoted(column.header)}. {suggest(column.header, known)}")
        columns = [c for c in self.headers.read(self.header) if c.at in self.used and c.field != "ignore"]
        columns = self.with_options([c for c in columns if self.filled[c.at] or (c.field and not c.is_number)])
        kept = self.one_for_each_field(columns)
        others = [column for column in columns if column not in kept]
        self.refuse_unsupported(columns)
        self.refuse_lookalikes(others, kept)
        self.refuse_classical({column.field: column for column in kept})
        if others and others[0] == columns[0] and ROW_NAMES.fullmatch(normal(others[0].header)):
            if not any(column.field == "id" for column in kept):
                kept.append(others.pop(0)._replace(field="id"))
            elif all(cell.strip().isdecimal() for cell in self.filled[others[0].at]):
                del others[0]
        return sorted([*kept, *_as_meta(others)], key=lambda c: (c.key if isinstance(c.key, int) else 0, c.at))

    def with_options(self, columns: list[Column]) -> list[Column]:
        """Beside a key, columns headed A, B, C… may be the options, or the share who chose each."""
        by_header = {column.header: column for column in columns if column.rank >= 0}
        letters = [by_header[letter] for letter in takewhile(by_header.__contains__, ascii_uppercase)]
        if len(letters) < 2:
            return columns
        sums = [sum(row) for row in zip(*map(self.numbers, letters), strict=False)]
        rest = {column.field for column in columns if column not in letters and self.has_numbers(column)}
        if len(sums) > 1 and all(abs(total - 1) < 0.025 or abs(total - 100) < 2.5 for total in sums) and "b" in rest:
            field = "meta"
        elif any(column.field == "key" for column in columns) and (not sums or (len(letters) > 3 and "b" in rest)):
            field = "option"
        else:
            return columns
        return [Column(c.at, c.header, field, c.header) if c in letters else c for c in columns]

    def one_for_each_field(self, columns: Sequence[Column]) -> list[Column]:
        best: dict[tuple[str, int | str], Column] = {}
        for column in sorted(
            columns, key=lambda column: (column.is_number and not self.has_numbers(column), column.rank)
        ):
            first = best.setdefault((column.field, column.key), column)
            if first != column and column.is_number and self.has_numbers(column):
                field, both = first.field.removesuffix("_#"), f"{quoted(first.header)} and {quoted(column.header)}"
                if first.rank >= 0:
                    self.refuse(f"The columns {both} could each be {field}. Choose with --map {field}=COLUMN.")
                if column.rank < 0:
                    self.refuse(f"--map gives {field} both {both}. Rename one, or name only one.")
        return [column for column in best.values() if column.field]

    def refuse_unsupported(self, columns: Sequence[Column]) -> None:
        for pattern, reason in self.headers.layout.refused.items():
            for column in columns:
                if column.rank >= 0 and matches(pattern, column.header):
                    self.refuse(f"The table has a column {quoted(column.header)}. {reason}.")

    def refuse_lookalikes(self, others: Sequence[Column], kept: Sequence[Column]) -> None:
        """A parameter that was taken for meta would give a wrong curve without a word."""
        settled = {column.field for column in kept if column.rank < 0}
        for column in (column for column in others if not column.field and self.has_numbers(column)):
            name = normal(column.header)
            if name == "d":
                self.refuse(WHAT_D_MEANS.format(d=column.header))
            rivals = {self.headers.guess(0, word).field for word in name.split("_")}
            if RESEMBLES.search(name) and not ERROR.search(name) and not settled & rivals:
                self.refuse(
                    f"The column {quoted(column.header)} may be a parameter. Pass --map FIELD=COLUMN, where FIELD is "
                    "a, b, c, u, steps, thresholds or, if it is none of these, meta."
                )

    def refuse_classical(self, fields: Mapping[str, Column]) -> None:
        b = fields.get("b")
        if b is None or b.rank < 0 or "c" in fields or normal(b.header) not in ("difficulty", "diff", "难度"):
            return
        shares, slopes = list(self.numbers(b)), list(self.numbers(fields["a"])) if "a" in fields else []
        if len(shares) + len(slopes) >= 6 and all(0 < p <= 1 for p in shares) and all(abs(r) < 1 for r in slopes):
            self.refuse(CLASSICAL.format(b=b.header))


def _as_meta(columns: Sequence[Column]) -> Iterator[Column]:
    first = {column.header: column for column in reversed(columns) if column.header}
    for column in columns:
        name = column.header if first.get(column.header) == column else f"{column.header} column {column.at + 1}"
        yield Column(column.at, column.header, "meta", name.strip())
