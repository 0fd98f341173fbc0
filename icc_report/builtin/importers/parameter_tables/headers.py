"""Work out from its header what each column of a parameter table holds (its field), such as `id`, `a` or `b`."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple
from unicodedata import normalize

from icc_report import Source
from icc_report.builtin.importers.parameter_tables.presets import ANY_TABLE, PRESETS, Preset
from icc_report.internal import ITEM_FIELDS
from icc_report.toolkit import Row, fold, quoted, suggest, to_number

FILLER_WORDS = re.compile(r"\b(irt|param|parameter|parameters|est|estimate|value|par(?! \d))\b|参数|系数|估计值")
ERROR_WORDS = re.compile(r"(?:^|_)(?:se|s_e|sem|stderr|(?:std|standard)_err(?:or)?|error|标准误差?)(?:_of)?(?:_|$)")
PREFIXED = re.compile(
    r"meta_(?P<meta>.+)|accept_(?P<accept>.+)|(?:option[_ ]|选项 ?)(?!count$|数$)(?P<option>.+)",
    re.IGNORECASE | re.DOTALL,
)
NOT_NUMBERS = {*ITEM_FIELDS, "kind", "option", "accepted_flags", "dropped", "reason", "ignore"} - {"se"}
MAPPED_RANK = -1  # the rank of a column that --map names
SETTINGS = {"scaling_constant", "population_mean", "population_sd", "population_variance"}


class Column(NamedTuple):
    """A column of a table, and the field that it holds.

    The field is a name such as `id`, `a` or `stem`. A field that ends in _#, such as `steps_#`, is one value of a
    parameter that has several. A field that starts with se_ is a standard error.
    """

    position: int  # from 0
    header: str
    field: str  # empty if it is not known
    key: int | str = 0  # its number in a list, an option's label, or a name under meta
    rank: int = 0  # of several columns for one field, the one with the lowest rank is used

    @property
    def is_mapped(self) -> bool:
        """Whether the user named this column with --map."""
        return self.rank == MAPPED_RANK

    @property
    def is_list(self) -> bool:
        return self.field.endswith("_#")

    @property
    def is_error(self) -> bool:
        return self.field.startswith("se_")

    @property
    def order(self) -> int:
        """The column's number among a parameter's several columns, such as 2 for 'step2', or else 0."""
        return self.key if isinstance(self.key, int) else 0

    @property
    def is_number(self) -> bool:
        """Whether the column's field is numeric."""
        return bool(self.field) and self.field not in NOT_NUMBERS

    @property
    def is_parameter(self) -> bool:
        """Whether the column holds an item's parameter or its standard error."""
        return self.is_number and self.field not in SETTINGS and self.field != "option_count"


@lru_cache(4096)
def normalize_header(header: str) -> str:
    """Return a header as lower-case words and numbers joined by underscores: 'tau.Cat1' becomes tau_cat_1.

    The patterns for headers are matched against this text. Words that add nothing, such as "parameter" and "estimate",
    are removed.
    """
    words = " ".join(re.findall(r"[a-z]+|\d+|[^\W\da-z_]+", normalize("NFKC", header[:200]).casefold()))
    return "_".join(FILLER_WORDS.sub(" ", words).split())


def matches(pattern: str, header: str) -> re.Match[str] | None:
    """Return the match of a whole normalised header with a regular expression, or None.

    In the expression, # stands for any number, so that step_# matches 'Step 2'.
    """
    return re.fullmatch(pattern.replace("#", r"\d+"), normalize_header(header))


def names_a_parameter(header: str) -> bool:
    """Return whether a header, such as 'slope', names an item parameter in any known kind of table."""
    patterns = [pair for columns in (ANY_TABLE, *(preset.columns for preset in PRESETS)) for pair in columns.items()]
    return any(Column(0, header, field).is_parameter and matches(pattern, header) for field, pattern in patterns)


def _split_titles(wanted: str, headers: Sequence[str]) -> Iterator[str]:
    """Yield each header that is named in `wanted`, a comma-separated list from --map.

    The list is not split at a comma that is inside one of the table's `headers`.
    """
    parts = wanted.split(",")
    while parts:
        end = next((end for end in range(len(parts), 1, -1) if ",".join(parts[:end]) in headers), 1)
        yield ",".join(parts[:end])
        del parts[:end]


class HeaderReader:
    """A reader of header rows, which works out what each column holds.

    It uses the user's --map option, the header patterns of one preset, and the names of the models' parameters.
    """

    def __init__(self, source: Source, preset: Preset) -> None:
        self.source = source
        self.preset = preset
        self.patterns = [*preset.columns.items(), *ANY_TABLE.items()]
        for model in source.models.values():
            for parameter in model.parameters:
                suffix = "_#" if parameter.per else ""
                pattern = (parameter.name + suffix, re.escape(normalize_header(parameter.name)) + suffix)
                if pattern not in self.patterns:
                    self.patterns.append(pattern)

    def guess(self, position: int, header: str) -> Column:
        """Return a `Column` with the field that this header suggests, ignoring --map and the other headers.

        The field is empty if the header is not recognised.
        """
        if to_number(header) is not None:  # rows of data are also tried while the header is looked for
            return Column(position, header, "")
        if fold(header) in self.preset.ignored:
            return Column(position, header, "ignore")
        prefixed = PREFIXED.fullmatch(header)
        if prefixed and (prefixed.lastgroup != "accept" or self.preset.verbatim):
            return Column(position, header, str(prefixed.lastgroup), prefixed[str(prefixed.lastgroup)])
        if column := self.match_field(position, header, header):
            return column
        of_error = self.match_field(position, header, ERROR_WORDS.sub(" ", normalize_header(header)))
        if of_error and of_error.is_number:
            return of_error._replace(field=f"se_{of_error.field}")
        of_item = self.match_field(position, header, normalize_header(header).removeprefix("item_"))
        return of_item if of_item and of_item.is_number else Column(position, header, "")

    def match_field(self, position: int, header: str, name: str) -> Column | None:
        """Return a `Column` for the first field whose pattern matches `name`, or None if there is none.

        `name` is the header, or a part of it. An earlier pattern gives the column a lower `rank`, which makes it
        preferred to other columns for the same field. So does an earlier spelling within one pattern.
        """
        for pattern_index, (field, pattern) in enumerate(self.patterns):
            if matches(pattern, name):
                order = int(re.findall(r"\d+", normalize_header(name))[0][:9]) if field.endswith("_#") else 0
                spellings = pattern.split("|")
                spelling_index = spellings.index(normalize_header(name)) if normalize_header(name) in spellings else 0
                return Column(position, header, field, order, 100 * pattern_index + spelling_index)
        return None

    def mapped_columns(self, headers: Sequence[str]) -> Iterator[Column]:
        """Yield the columns that --map names. A column that is not among the headers has the position -1."""
        for name, wanted in self.source.options.columns.items():
            field, own_key = self.mapped_field(name)
            for order, title in enumerate(_split_titles(wanted, headers), 1):
                if own_key:
                    key = own_key
                elif field == "meta":
                    key = title
                else:
                    key = order if field.endswith("_#") else 0
                positions = [position for position, header in enumerate(headers) if header == title]
                positions = positions or [
                    position for position, header in enumerate(headers) if fold(header) == fold(title)
                ]
                if not positions:
                    yield Column(-1, title, field)
                for position in positions:
                    yield Column(position, headers[position], field, key, MAPPED_RANK)

    def mapped_field(self, name: str) -> tuple[str, int | str]:
        """Return the `field` and `key` of a `Column` for the NAME in --map NAME=COLUMN, or refuse an unknown name.

        For example, "slope" gives ("a", 0), and "step2" gives ("steps_#", 2).
        """
        fields = {field for field, _ in self.patterns} | {field for preset in PRESETS for field in preset.columns}
        known = {field.removesuffix("_#") for field in fields}
        guessed = self.guess(0, name)
        field = fold(name) if fold(name).removeprefix("se_") in {*known, "meta"} else guessed.field
        if not field:
            self.source.refuse(f"--map has no field {quoted(name)}. {suggest(name, sorted(known))}")
        if field.removeprefix("se_") + "_#" in fields:
            field += "_#"
        return field, guessed.key

    def read(self, row: Row) -> list[Column]:
        """Return a `Column` for each cell of a header row.

        Some columns are identified by their neighbours. For example, a column headed SE holds the standard errors of
        the column before it.
        """
        headers = [cell.strip() for cell in row.cells]
        mapped = {column.position: column for column in self.mapped_columns(headers) if column.position >= 0}
        columns = [mapped.get(position) or self.guess(position, header) for position, header in enumerate(headers)]
        for before, column in pairwise(list(columns)):
            without_number = re.sub(r"_\d+$", "", normalize_header(column.header))
            is_bare_error = ERROR_WORDS.fullmatch(without_number) and not column.field
            if before.is_number and (is_bare_error or (self.preset.merged_headers and not column.header)):
                field, header = f"se_{before.field}", f"SE of {before.header}"
                columns[column.position] = before._replace(position=column.position, header=header, field=field)
            elif before.field in self.preset.followers and not column.is_mapped:
                columns[column.position] = column._replace(field=self.preset.followers[before.field])
        first = next((column.position for column in columns if column.is_number), 0)
        if self.preset.merged_headers and first and not columns[first - 1].header:
            columns[first - 1] = Column(first - 1, "Item", "id")
        return columns
