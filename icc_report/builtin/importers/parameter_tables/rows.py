"""Turn the rows of a table into items, once the field of each column is known."""

import math
import re
from collections.abc import Sequence
from functools import partial

from icc_report import Question, Source
from icc_report.builtin.importers.collector import Collector, Fields, RowError, number, round_noise
from icc_report.builtin.importers.parameter_tables.conversion import Conventions, RowConversion
from icc_report.builtin.importers.parameter_tables.headers import SETTINGS, Column, normalize_header
from icc_report.builtin.importers.parameter_tables.missing_codes import find_codes, refuse_codes
from icc_report.builtin.importers.parameter_tables.model_names import LIST_PARAMETERS, model_name
from icc_report.builtin.importers.parameter_tables.presets import Preset
from icc_report.builtin.importers.parameter_tables.statements import StatedModels
from icc_report.internal import ITEM_FIELDS
from icc_report.toolkit import (
    MISSING,
    SPREADSHEETS,
    SUMMARY,
    Row,
    fold,
    some,
    to_number,
    track,
    unguarded,
    whole_numbers,
)

NOT_AVAILABLE = {"NA", "N/A", "#N/A", "NaN", "NULL"}
CONTENT = [name for name, each in ITEM_FIELDS.items() if each.kind != "special" and name not in ("id", "model")]
ACCEPTED_FLAG = re.compile(r"(?:^|; )(misfit|[a-z]+(?:-[a-z]+)+): ")

RowCells = dict[Column, str]  # a row's cells that are not empty
ColumnCells = dict[Column, list[str]]  # all the cells of each column


class RowReader:
    """A reader of the rows of one file's tables, which adds their items to `collector`."""

    def __init__(self, source: Source, preset: Preset) -> None:
        self.source = source
        self.preset = preset
        self.sign = source.options.step_sign or preset.step_sign
        self.default_model = model_name(source.options.model or preset.model or "", source.models)
        self.collector = Collector(source, f"{preset.title}.")
        self.settings: dict[str, Fields] = {}

    def read_table(self, columns: list[Column], header: Row, rows: list[Row], sheet: str, notes: list[Row]) -> None:
        """Add the items of one table to `self.collector`. `notes` are the rows of the table's titles and footnotes."""

        def ask(question: Question) -> None:
            self.collector.ask(question._replace(line=question.line or header.line))

        headers: dict[str, list[str]] = {}
        for column in columns:
            headers.setdefault(column.field.removesuffix("_#"), []).append(column.header or "(no header)")
        self.note_columns(headers, sheet)
        texts = {column: self.texts(column, rows) for column in columns}
        stated = StatedModels(notes, columns, rows)
        zeros = self.source.options.zeros or self.zeros(texts)
        conventions = Conventions(self.default_model, self.sign, zeros, stated, headers, ask)
        scales = self.scale_names(texts, len(rows))
        ids, slopes = _cells_of_field(texts, "id"), _cells_of_field(texts, "a")
        summaries = _summary_rows(ids) if self.preset.name == "table" else set()
        estimated = [to_number(slope) for index, slope in enumerate(slopes) if slope and index not in summaries]
        is_rasch = len(estimated) > 1 and set(estimated) == {1}
        codes = set() if self.preset.verbatim else find_codes(texts)
        converted = []
        for index, row in enumerate(track(rows, "Reading rows")):
            cells = {column: column_cells[index] for column, column_cells in texts.items() if column_cells[index]}
            text = {column.field: cell for column, cell in cells.items() if not column.is_number}
            text["scale"] = scales[index] or sheet
            name = text.get("id") or (f"line {row.line}" if ids else str(len(self.collector.items) + 1))
            with self.collector.row(row.line, name):
                if text.get("dropped", "0") != "0":
                    self.collector.set_aside(f"dropped ({text.get('reason', 'no reason given')})", name)
                elif text.get("unestimated") or text.get("status", "").casefold() == "draft":
                    self.collector.add(row.line, self.item(name, {"meta": {}}, cells, text))
                elif not any(column.is_parameter for column in cells):
                    self.collector.set_aside("no parameters", name if "id" in text else f"line {row.line}")
                elif index in summaries:
                    self.collector.set_aside("a summary row", name)
                else:
                    refuse_codes(cells, codes)
                    parameters = self.parameters(row.line, name, cells, text, conventions)
                    _require_a_slope(parameters, bool(slopes))
                    if is_rasch:
                        _remove_fixed_slope(parameters)
                    self.collector.add(row.line, self.item(name, parameters, cells, text))
                    converted.append(parameters)
        # An earlier question may be about the column that seems to be missing, so that question comes first.
        if not self.collector.questions and (
            question := stated.question_about_parameters(converted, self.default_model)
        ):
            ask(question)

    def note_columns(self, fields: dict[str, list[str]], sheet: str) -> None:
        """Add notes for the user that say what each column was taken to be. `fields` has the headers for each field."""
        notes = self.collector.notes
        if fields and not self.preset.verbatim:
            listed = "; ".join(f"{field} = {some(names)}" for field, names in fields.items())
            notes.append(f"Columns of {sheet}: {listed}." if sheet else f"Columns: {listed}.")
        if self.sign and "b" in fields and fields.keys() & {"offsets", "steps", "thresholds", "positions"}:
            notes.append(f"Each step is b {'+' if self.sign == 'plus' else '-'} d.")
        if fields.keys() & {"intercept", "intercepts"}:
            notes.append("The logit is slope × θ + intercept.")

    def texts(self, column: Column, rows: Sequence[Row]) -> list[str]:
        """Return a column's cells, cleaned, with an empty text for each missing value."""
        cells = [row.cells[column.position] for row in rows]
        if self.source.path.suffix.lower() not in SPREADSHEETS:
            cells = list(map(unguarded, cells))
        if column.is_number:
            return ["" if fold(cell) in MISSING else cell.strip() for cell in cells]
        if self.preset.verbatim:
            return cells
        cells = [cell.strip() for cell in cells]
        if column.field == "id":
            cells = [cell.removeprefix(self.preset.id_prefix) for cell in cells]
        else:
            cells = ["" if cell in NOT_AVAILABLE else cell for cell in cells]
        return whole_numbers(cells) if column.field in {"id", "key", "scale", "topic", "dropped"} else cells

    def zeros(self, texts: ColumnCells) -> str | None:
        """Return "steps" if zeros in the table's columns of steps must be real values, or None if that is not known.

        Some tables write 0 in the columns that an item with fewer categories does not use. A table that leaves such
        cells empty does not do so, and nor does a table that icc-report wrote.
        """
        lists = [cells for column, cells in texts.items() if column.is_list and not column.is_error]
        has_gaps = any(any(row) and not all(row) for row in zip(*lists, strict=True))
        return "steps" if has_gaps or self.preset.verbatim else None

    def scale_names(self, texts: ColumnCells, count: int) -> list[str]:
        """Return the name of each row's scale, which is empty if the table gives none."""
        if not self.preset.scale_from:
            return _cells_of_field(texts, "scale") or [""] * count
        by_header = {normalize_header(column.header): cells for column, cells in texts.items()}
        varying = [by_header[name] for name in self.preset.scale_from if len(set(by_header.get(name, ()))) > 1]
        return [" ".join(cells[index] for cells in varying if cells[index]) for index in range(count)]

    def parameters(
        self, line: int, name: str, cells: RowCells, text: dict[str, str], conventions: Conventions
    ) -> Fields:
        """Return one row's model, parameters, standard errors and extra information (`meta`), as a bank holds them."""
        for pattern, reason in self.preset.refused_ids.items():
            if re.fullmatch(pattern, name):
                raise RowError(reason)
        values = _numbers({column: cell for column, cell in cells.items() if column.is_parameter})
        errors = {field.removeprefix("se_"): values.pop(field) for field in list(values) if field.startswith("se_")}
        model = model_name(text.get("model", ""), self.source.models)
        if not model and self.default_model not in LIST_PARAMETERS:
            model = self.default_model
        return RowConversion(line, values, errors, model, conventions, partial(self.collector.remark, name=name)).item()

    def item(self, name: str, parameters: Fields, cells: RowCells, text: dict[str, str]) -> Fields:
        """Return a whole item from its parameters and the row's other cells."""

        def by_key(field: str) -> Fields:
            return {str(column.key): cell for column, cell in cells.items() if column.field == field}

        others = _numbers({c: cell for c, cell in cells.items() if c.is_number and not c.is_parameter})
        self.record_settings(text["scale"], {key: others[key] for key in SETTINGS & others.keys()}, text.get("kind"))
        content = {key: _from_cell(key, text.get(key, "")) for key in CONTENT} | {
            "image": text.get("image"),
            "options": by_key("option") or others.get("option_count"),
            "accept": by_key("accept") or _accepted_flags(text.get("accepted_flags", "")),
            "meta": parameters["meta"] | by_key("meta"),
        }
        return {
            "id": name,
            **self.preset.item_fields,
            **parameters,
            **{key: value for key, value in content.items() if value},
        }

    def record_settings(self, scale: str, numbers: Fields, kind: str | None) -> None:
        """Record the D, the population and the kind (test or survey) that a row states for its scale.

        Raise an error if one of them differs from an earlier row of that scale, or if D differs from --D.
        """
        if "population_variance" in numbers:
            numbers["population_sd"] = round_noise(math.sqrt(max(numbers["population_variance"], 0)))
        population = {key: numbers[f"population_{key}"] for key in ("mean", "sd") if f"population_{key}" in numbers}
        stated = {"D": numbers.get("scaling_constant"), "population": population or None, "kind": kind}
        if self.source.options.D is not None and stated["D"] not in (None, self.source.options.D):
            self.source.refuse(f"The table's scaling constant is {stated['D']:g}. Drop --D.")
        for key, value in stated.items():
            if value is not None and self.settings.setdefault(scale, {}).setdefault(key, value) != value:
                raise RowError(f"Its {key} differs from that of an earlier item. Give it a scale of its own.")


def _from_cell(name: str, cell: str) -> str | list[str]:
    """Return the value of the item's field `name` from the text of a cell.

    For a field with several numbers, such as `marks`, '0;1;2' gives ["0", "1", "2"]. Any other field stays text.
    """
    separator = {"numbers": ";", "whole numbers": ","}.get(ITEM_FIELDS[name].kind)
    return cell.replace(separator, " ").split() if separator else cell


def _cells_of_field(texts: ColumnCells, field: str) -> list[str]:
    """Return the cells of the first column that has this field, or an empty list."""
    return next((cells for column, cells in texts.items() if column.field == field), [])


def _require_a_slope(parameters: Fields, others_have_one: bool) -> None:
    """Raise a `RowError` if an item has neither a slope nor a model, although the table has slopes."""
    if others_have_one and not {"a", "model"} & parameters.keys():
        raise RowError("It has no slope, though other items do. Write 1 if it is a Rasch item.")


def _remove_fixed_slope(parameters: Fields) -> None:
    """Remove an item's slope, so that the item is read as Rasch or partial credit.

    This is for tables in which every slope is exactly 1, which shows that the slopes were fixed and not estimated.
    """
    if not parameters.keys() & {"model", "c", "u", "thresholds"}:
        del parameters["a"]
        parameters["se"].pop("a", None)


def _accepted_flags(text: str) -> Fields:
    """Return `{flag code: reason for accepting the flag}` from a cell such as 'code: reason; code: reason'."""
    codes_and_reasons = ACCEPTED_FLAG.split(text)[1:]
    return dict(zip(codes_and_reasons[::2], codes_and_reasons[1::2], strict=True))


def _summary_rows(ids: Sequence[str]) -> set[int]:
    """Return the indexes of summary rows, such as Mean and SD.

    If most ids have no digit, "mean" could be a real item, as in a vocabulary test. Then only the rows after the last
    item can be summaries.
    """
    found = {
        index
        for index, name in enumerate(ids)
        if SUMMARY.fullmatch(fold(name)) or ids[index : index + 2] == ["M", "SD"]
    }
    numbered = sum(bool(re.search(r"\d", name)) for name in ids)
    if 2 * numbered >= len(ids) - len(found):
        return found
    last_item = max((index for index, name in enumerate(ids) if name and index not in found), default=-1)
    return {index for index in found if index > last_item}


def _numbers(cells: RowCells) -> Fields:
    """Return the number, or the list of numbers, for each field in a row. A gap in a list raises a `RowError`."""
    found: Fields = {}
    last: dict[str, int] = {}
    for column, cell in cells.items():
        name = column.field.removesuffix("_#")
        is_bracketed = column.is_error and cell.startswith("(") and to_number(cell.strip("()")) is not None
        value = number(cell.strip("()") if is_bracketed else cell, column.header)
        if not column.is_list:
            found[name] = value
            continue
        if column.order > last.get(name, 1) + 1 or (name not in last and column.order > 1 and name != "scoring"):
            raise RowError(f"{column.header} has a value, but the column before it has none. Fill the gap.")
        last[name] = column.order
        found.setdefault(name, []).append(value)
    return found
