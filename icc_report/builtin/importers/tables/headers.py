"""Which field each header names."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple
from unicodedata import normalize

from icc_report.bank.fields import fold, to_number
from icc_report.bank.source import Source
from icc_report.builtin.importers.tables.presets import ANY_TABLE, LAYOUTS, Layout
from icc_report.errors import quoted, suggest
from icc_report.tables import Row

FILLER = re.compile(r"\b(irt|param|parameter|parameters|est|estimate|value|par(?! \d))\b|参数|系数|估计值")
ERROR = re.compile(r"(?:^|_)(?:se|s_e|sem|stderr|(?:std|standard)_err(?:or)?|error|标准误差?)(?:_of)?(?:_|$)")
PREFIXED = re.compile(
    r"(?:meta_(?P<meta>.+)|(?:option[_ ]|选项 ?)(?!count$|数$)(?P<option>.+))", re.IGNORECASE | re.DOTALL
)
TEXT = {"id", "model", "scale", "topic", "stem", "key", "image", "alt", "kind", "option", "meta"}
NOT_NUMBERS = {*TEXT, "dropped", "reason", "ignore"}
SETTINGS = {"scaling_constant", "population_mean", "population_sd", "population_variance"}


class Column(NamedTuple):
    at: int
    header: str
    field: str  # empty if it is not known
    key: int | str = 0  # a list's order, an option's label or a meta name
    rank: int = 0  # lower wins, among columns for the same text; -1 is the user's own choice

    @property
    def is_number(self) -> bool:
        return bool(self.field) and self.field not in NOT_NUMBERS

    @property
    def is_parameter(self) -> bool:
        return self.is_number and self.field not in SETTINGS and self.field != "option_count"


@lru_cache(4096)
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
        if to_number(header) is not None:  # a row of data, in the search for the header
            return Column(at, header, "")
        if prefixed := PREFIXED.fullmatch(header):
            return Column(at, header, str(prefixed.lastgroup), prefixed[str(prefixed.lastgroup)])
        estimate = ERROR.sub(" ", normal(header))
        for prefix, name in dict.fromkeys(
            [("", header), ("se_", estimate), ("", normal(header).removeprefix("item_"))]
        ):
            for tier, (field, pattern) in enumerate(self.patterns):
                if matches(pattern, name) and not (name != header and field in NOT_NUMBERS):
                    order = int(re.findall(r"\d+", normal(name))[0][:9]) if field.endswith("_#") else 0
                    spellings = pattern.split("|")
                    rank = 100 * tier + (spellings.index(normal(name)) if normal(name) in spellings else 0)
                    return Column(at, header, prefix + field, order, rank)
        return Column(at, header, "")

    def chosen(self, headers: Sequence[str]) -> Iterator[Column]:
        """The columns that --map names and this row has."""
        if not self.source.options.columns:
            return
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
