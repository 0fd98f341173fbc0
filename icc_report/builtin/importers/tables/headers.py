"""Which field each column holds. Where that would change a curve and is not certain, we ask."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple
from unicodedata import normalize

from icc_report.bank.fields import fold, to_number
from icc_report.bank.source import Source
from icc_report.builtin.importers.tables.presets import ANY_TABLE, LAYOUTS, Layout
from icc_report.errors import quoted, some, suggest
from icc_report.tables import MISSING, Row

FILLER = re.compile(r"\b(irt|param|parameter|parameters|est|estimate|value|par(?! \d))\b|参数|系数|估计值")
ERROR = re.compile(r"(?:^|_)(?:se|s_e|sem|stderr|(?:std|standard)_err(?:or)?|error|标准误差?)(?:_of)?(?:_|$)")
PREFIXED = re.compile(
    r"(?:meta_(?P<meta>.+)|(?:option[_ ]|选项 ?)(?!count$|数$)(?P<option>.+))", re.IGNORECASE | re.DOTALL
)
RESEMBLES = re.compile(
    r"(^|_)([abcd]|[abc][ij]|slope|disc\w*|diff\w*|guess\w*|asymptote|slip\w*|steps?|thresh\w*|loc)(_|$)|难度|区分|猜测"
)
TEXT = {
    "id",
    "model",
    "scale",
    "topic",
    "stem",
    "key",
    "image",
    "alt",
    "kind",
    "dropped",
    "reason",
    "meta",
    "option",
    "ignore",
}
WHAT_D_MEANS = (
    "The column {d} means different things in different programs. Pass --map u={d} for an upper asymptote (or "
    "--preset catr), --map intercept={d} for an intercept, or --map scaling_constant={d}."
)


class Column(NamedTuple):
    at: int
    header: str
    field: str  # empty if it is not known
    key: int | str = 0  # a list's order, an option's label or a meta name
    rank: int = 0  # lower wins, among columns for the same text; -1 is the user's own choice

    @property
    def is_number(self) -> bool:
        return bool(self.field) and self.field not in TEXT


@cache
def normal(header: str) -> str:
    words = " ".join(re.findall(r"[a-z]+|\d+|[^\W\da-z_]+", normalize("NFKC", header[:200]).casefold()))
    return "_".join(FILLER.sub(" ", words).split())


def matches(pattern: str, header: str) -> re.Match[str] | None:
    return re.fullmatch(pattern.replace("#", r"\d+"), normal(header))


class Headers:
    def __init__(self, source: Source, layout: Layout) -> None:
        self.source = source
        self.layout = layout
        theirs = {
            p.name + "_#" * bool(p.per): re.escape(normal(p.name)) + "_#" * bool(p.per)
            for model in source.models.values()
            for p in model.parameters
        }
        self.patterns = [*layout.columns.items(), *ANY_TABLE.items(), *theirs.items()]

    def guess(self, at: int, header: str) -> Column:
        if prefixed := PREFIXED.fullmatch(header):
            return Column(at, header, str(prefixed.lastgroup), prefixed[str(prefixed.lastgroup)])
        estimate = ERROR.sub(" ", normal(header))
        for prefix, name in dict.fromkeys(
            [("", header), ("se_", estimate), ("", normal(header).removeprefix("item_"))]
        ):
            for tier, (field, pattern) in enumerate(self.patterns):
                if matches(pattern, name) and not (name != header and field in TEXT):
                    order = int(re.findall(r"\d+", normal(name))[0][:9]) if field.endswith("_#") else 0
                    spellings = pattern.split("|")
                    rank = 100 * tier + (spellings.index(normal(name)) if normal(name) in spellings else 0)
                    return Column(at, header, prefix + field, order, rank)
        return Column(at, header, "")

    def chosen(self, headers: Sequence[str]) -> Iterator[Column]:
        """The columns that --map names and this row has."""
        known = {
            field.removesuffix("_#") for layout in LAYOUTS for field, _ in [*layout.columns.items(), *self.patterns]
        }
        lists = {field[:-2] for field, _ in self.patterns if field.endswith("_#")} | {"intercepts", "sums"}
        for name, wanted in self.source.options.columns.items():
            own = self.guess(0, name)
            field = fold(name) if fold(name).removeprefix("se_") in {*known, "meta"} else own.field
            if not field:
                self.source.refuse(f"--map has no field {quoted(name)}. {suggest(name, sorted(known))}")
            field += "_#" * (field.removeprefix("se_") in lists)
            for order, title in enumerate([wanted] if wanted in headers else wanted.split(",")):
                found = [at for at, h in enumerate(headers) if h == title] or [
                    at for at, h in enumerate(headers) if fold(h) == fold(title)
                ]
                key = own.key or (title if field == "meta" else order)
                yield from (
                    (Column(at, headers[at], field, key, -1) for at in found) if found else [Column(-1, title, field)]
                )

    def read(self, row: Row) -> list[Column]:
        headers = [cell.strip() for cell in row.cells]
        chosen = {column.at: column for column in self.chosen(headers) if column.at >= 0}
        columns = [chosen.get(at) or self.guess(at, header) for at, header in enumerate(headers)]
        for before, column in pairwise(list(columns)):
            is_bare_error = ERROR.fullmatch(re.sub(r"_\d+$", "", normal(column.header))) and not column.field
            if before.is_number and (is_bare_error or (self.layout.merged_headers and not column.header)):
                columns[column.at] = before._replace(
                    at=column.at, header=f"SE of {before.header}", field=f"se_{before.field}"
                )
        first = next((column.at for column in columns if column.is_number), 0)
        if self.layout.merged_headers and first and not columns[first - 1].header:
            columns[first - 1] = Column(first - 1, "Item", "id")
        return columns

    def settle(self, header: Row, rows: Sequence[Row]) -> list[Column]:
        """The columns that hold anything, one for each field; the others become meta."""
        for column in self.chosen([cell.strip() for cell in header.cells]):
            if column.at < 0:
                self.source.refuse(
                    f"There is no column {quoted(column.header)}. {suggest(column.header, filter(None, header.cells))}",
                    header.line,
                )
        cells = dict(enumerate(zip(*(row.cells for row in rows), strict=True)))
        filled = {at: [cell for cell in column if fold(cell) not in MISSING] for at, column in cells.items()}
        numeric = {
            at for at, column in filled.items() if any(to_number(cell.strip("() ")) is not None for cell in column)
        }
        columns = [c for c in self.read(header) if any(map(str.strip, cells.get(c.at, ()))) and c.field != "ignore"]
        columns = [column for column in columns if filled[column.at] or column.field in TEXT]
        best: dict[tuple[str, int | str], Column] = {}
        for column in sorted(columns, key=lambda column: (column.is_number and column.at not in numeric, column.rank)):
            first = best.setdefault((column.field, column.key), column)
            if column.is_number and first != column and column.at in numeric and first.rank == -1 == column.rank:
                self.source.refuse(f"Two columns are headed {quoted(column.header)}. Rename one.", header.line)
            if column.is_number and first != column and column.at in numeric and first.rank >= 0:
                self._ask_which(first, column, header.line)
        kept = [column for column in best.values() if column.field]
        others = [column for column in columns if column not in kept]
        self._refuse_unsupported([column for column in columns if column.rank >= 0], header.line)
        self._refuse_lookalikes(
            [column for column in others if column.at in numeric and not column.field], kept, header.line
        )
        unnamed = [column for column in others if re.fullmatch(r"|x|unnamed_0|_?1|index", normal(column.header))]
        if unnamed and unnamed[0].at == columns[0].at:
            others.remove(unnamed[0])
            if ("id", 0) not in best:
                kept.append(unnamed[0]._replace(field="id"))
            elif not all(cell.strip().isdecimal() for cell in filled[unnamed[0].at]):
                others.insert(0, unnamed[0])
        return sorted([*kept, *_as_meta(others)], key=lambda c: (c.key if isinstance(c.key, int) else 0, c.at))

    def _ask_which(self, first: Column, second: Column, line: int) -> None:
        field = first.field.removesuffix("_#")
        both = f"{quoted(first.header)} and {quoted(second.header)}"
        self.source.refuse(f"The columns {both} could each be {field}. Choose with --map {field}=COLUMN.", line)

    def _refuse_unsupported(self, columns: Sequence[Column], line: int) -> None:
        for pattern, reason in self.layout.refused.items():
            for column in columns:
                if matches(pattern, column.header):
                    self.source.refuse(f"The table has a column {quoted(column.header)}. {reason}.", line)

    def _refuse_lookalikes(self, unknown: Sequence[Column], kept: Sequence[Column], line: int) -> None:
        """A parameter that was taken for meta would give a wrong curve without a word."""
        settled = {column.field for column in kept if column.rank < 0}
        for column in unknown:
            name = normal(column.header)
            if name == "d":
                self.source.refuse(WHAT_D_MEANS.format(d=column.header), line)
            if (
                RESEMBLES.search(name)
                and not ERROR.search(name)
                and not settled & {self.guess(0, word).field for word in name.split("_")}
            ):
                self.source.refuse(
                    f"The column {quoted(column.header)} may be a parameter. Pass --map FIELD=COLUMN, where FIELD is "
                    f"{some(['a', 'b', 'c', 'u', 'steps', 'thresholds'])} or, if it is none of these, meta.",
                    line,
                )


def _as_meta(columns: Sequence[Column]) -> Iterator[Column]:
    names: Mapping[str, int] = {column.header: column.at for column in reversed(columns)}
    for column in columns:
        is_own_name = column.header and names[column.header] == column.at
        yield Column(
            column.at,
            column.header,
            "meta",
            column.header if is_own_name else f"{column.header} column {column.at + 1}".strip(),
        )
