"""Which field each header names."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple
from unicodedata import normalize

from icc_report import Source
from icc_report.builtin.importers.parameter_tables.presets import ANY_TABLE, LAYOUTS, Layout
from icc_report.internal import ITEM_FIELDS
from icc_report.toolkit import Row, fold, quoted, suggest, to_number

FILLER = re.compile(r"\b(irt|param|parameter|parameters|est|estimate|value|par(?! \d))\b|参数|系数|估计值")
ERROR = re.compile(r"(?:^|_)(?:se|s_e|sem|stderr|(?:std|standard)_err(?:or)?|error|标准误差?)(?:_of)?(?:_|$)")
PREFIXED = re.compile(
    r"meta_(?P<meta>.+)|accept_(?P<accept>.+)|(?:option[_ ]|选项 ?)(?!count$|数$)(?P<option>.+)",
    re.IGNORECASE | re.DOTALL,
)
NOT_NUMBERS = {*ITEM_FIELDS, "kind", "option", "accepted_flags", "dropped", "reason", "ignore"} - {"se"}
CHOSEN = -1  # the rank of a column that --map names
SETTINGS = {"scaling_constant", "population_mean", "population_sd", "population_variance"}


class Column(NamedTuple):
    at: int
    header: str
    field: str  # empty if it is not known
    key: int | str = 0  # a list's order, an option's label or a meta name
    rank: int = 0  # lower wins, among columns for the same text

    @property
    def is_chosen(self) -> bool:
        return self.rank == CHOSEN

    @property
    def is_list(self) -> bool:
        return self.field.endswith("_#")

    @property
    def is_error(self) -> bool:
        return self.field.startswith("se_")

    @property
    def order(self) -> int:
        return self.key if isinstance(self.key, int) else 0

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


def names_a_parameter(header: str) -> bool:
    """In any layout."""
    patterns = [pair for columns in (ANY_TABLE, *(layout.columns for layout in LAYOUTS)) for pair in columns.items()]
    return any(Column(0, header, field).is_parameter and matches(pattern, header) for field, pattern in patterns)


def _split_titles(wanted: str, headers: Sequence[str]) -> Iterator[str]:
    """Yield the titles of a list that has commas between them. A header may itself hold a comma."""
    parts = wanted.split(",")
    while parts:
        end = next((end for end in range(len(parts), 1, -1) if ",".join(parts[:end]) in headers), 1)
        yield ",".join(parts[:end])
        del parts[:end]


class Headers:
    def __init__(self, source: Source, layout: Layout) -> None:
        self.source = source
        self.layout = layout
        self.patterns = [*layout.columns.items(), *ANY_TABLE.items()]
        for model in source.models.values():
            for parameter in model.parameters:
                suffix = "_#" if parameter.per else ""
                pattern = (parameter.name + suffix, re.escape(normal(parameter.name)) + suffix)
                if pattern not in self.patterns:
                    self.patterns.append(pattern)

    def guess(self, at: int, header: str) -> Column:
        if to_number(header) is not None:  # a row of data, in the search for the header
            return Column(at, header, "")
        if fold(header) in self.layout.ignored:
            return Column(at, header, "ignore")
        prefixed = PREFIXED.fullmatch(header)
        if prefixed and (prefixed.lastgroup != "accept" or self.layout.verbatim):
            return Column(at, header, str(prefixed.lastgroup), prefixed[str(prefixed.lastgroup)])
        if column := self.named(at, header, header):
            return column
        of_error = self.named(at, header, ERROR.sub(" ", normal(header)))
        if of_error and of_error.is_number:
            return of_error._replace(field=f"se_{of_error.field}")
        of_item = self.named(at, header, normal(header).removeprefix("item_"))
        return of_item if of_item and of_item.is_number else Column(at, header, "")

    def named(self, at: int, header: str, name: str) -> Column | None:
        """The column, if `name` is a field's. Earlier patterns, and earlier spellings in one, rank first."""
        for tier, (field, pattern) in enumerate(self.patterns):
            if matches(pattern, name):
                order = int(re.findall(r"\d+", normal(name))[0][:9]) if field.endswith("_#") else 0
                spellings = pattern.split("|")
                place = spellings.index(normal(name)) if normal(name) in spellings else 0
                return Column(at, header, field, order, 100 * tier + place)
        return None

    def chosen(self, headers: Sequence[str]) -> Iterator[Column]:
        """The columns that --map names. One that this row lacks is at -1."""
        for name, wanted in self.source.options.columns.items():
            field, own_key = self.chosen_field(name)
            for order, title in enumerate(_split_titles(wanted, headers), 1):
                key = own_key or (title if field == "meta" else order if field.endswith("_#") else 0)
                places = [at for at, header in enumerate(headers) if header == title]
                places = places or [at for at, header in enumerate(headers) if fold(header) == fold(title)]
                if not places:
                    yield Column(-1, title, field)
                for at in places:
                    yield Column(at, headers[at], field, key, CHOSEN)

    def chosen_field(self, name: str) -> tuple[str, int | str]:
        fields = {field for field, _ in self.patterns} | {field for layout in LAYOUTS for field in layout.columns}
        known = {field.removesuffix("_#") for field in fields}
        guessed = self.guess(0, name)
        field = fold(name) if fold(name).removeprefix("se_") in {*known, "meta"} else guessed.field
        if not field:
            self.source.refuse(f"--map has no field {quoted(name)}. {suggest(name, sorted(known))}")
        if field.removeprefix("se_") + "_#" in fields:
            field += "_#"
        return field, guessed.key

    def read(self, row: Row) -> list[Column]:
        headers = [cell.strip() for cell in row.cells]
        chosen = {column.at: column for column in self.chosen(headers) if column.at >= 0}
        columns = [chosen.get(at) or self.guess(at, header) for at, header in enumerate(headers)]
        for before, column in pairwise(list(columns)):
            is_bare_error = ERROR.fullmatch(re.sub(r"_\d+$", "", normal(column.header))) and not column.field
            if before.is_number and (is_bare_error or (self.layout.merged_headers and not column.header)):
                field, header = f"se_{before.field}", f"SE of {before.header}"
                columns[column.at] = before._replace(at=column.at, header=header, field=field)
            elif before.field in self.layout.followers and not column.is_chosen:
                columns[column.at] = column._replace(field=self.layout.followers[before.field])
        first = next((column.at for column in columns if column.is_number), 0)
        if self.layout.merged_headers and first and not columns[first - 1].header:
            columns[first - 1] = Column(first - 1, "Item", "id")
        return columns
