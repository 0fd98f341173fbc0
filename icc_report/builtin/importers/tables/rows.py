"""From the rows of a table whose columns are settled to items."""

import math
import re
from collections.abc import Iterator, Sequence
from functools import partial

from icc_report.bank.fields import fold
from icc_report.bank.source import Source
from icc_report.builtin.importers.gathering import Fields, Gathering, RowError, number, tidy
from icc_report.builtin.importers.tables.headers import SETTINGS, Column, normal
from icc_report.builtin.importers.tables.parameters import LISTS, UnsettledError, convert, model_name
from icc_report.builtin.importers.tables.presets import Layout
from icc_report.errors import some
from icc_report.progress import track
from icc_report.tables import MISSING, SPREADSHEETS, SUMMARY, Row, unguarded, whole_numbers

NOT_AVAILABLE = {"NA", "N/A", "#N/A", "NaN", "NULL"}


class RowReader:
    def __init__(self, source: Source, layout: Layout) -> None:
        self.source = source
        self.layout = layout
        self.sign = source.options.step_sign or layout.step_sign
        self.fallback = model_name(source.options.model or layout.model or "")
        self.gathering = Gathering(source, f"{layout.title}.")
        self.settings: dict[str, Fields] = {}

    def read_table(self, columns: list[Column], rows: list[Row], sheet: str) -> None:
        self.describe(columns, sheet)
        texts = {column: self.texts(column, rows) for column in columns}
        naming = [cells for name in self.layout.scale_from for c, cells in texts.items() if normal(c.header) == name]
        naming = [cells for cells in naming if len(set(cells)) > 1]
        has_ids = any(column.field == "id" for column in columns)
        has_slopes = any(column.field == "a" for column in columns)
        ids = next(
            (cells for column, cells in texts.items() if column.field == "id" and self.layout.name == "table"), []
        )
        summaries = _summaries(ids)
        for at, row in enumerate(track(rows, "Reading rows")):
            cells = {column: column_cells[at] for column, column_cells in texts.items() if column_cells[at]}
            text = {column.field: cell for column, cell in cells.items() if not column.is_number}
            name = text.get("id") or (f"line {row.line}" if has_ids else str(len(self.gathering.items) + 1))
            if self.layout.scale_from:
                text["scale"] = " ".join(filter(None, (cells[at] for cells in naming)))
            text["scale"] = text.get("scale") or sheet
            with self.gathering.row(row.line, name):
                if text.get("dropped", "0") != "0":
                    self.gathering.set_aside(f"dropped ({text.get('reason', 'no reason given')})", name)
                elif not any(column.is_parameter for column in cells):
                    self.gathering.set_aside("no parameters", name if "id" in text else f"line {row.line}")
                elif at in summaries:
                    self.gathering.set_aside("a summary row", name)
                else:
                    item = self.item(name, cells, text)
                    if has_slopes and not {"a", "model"} & item.keys():
                        raise RowError("It has no slope, though other items do. Write 1 if it is a Rasch item.")
                    self.gathering.add(row.line, item)

    def describe(self, columns: Sequence[Column], sheet: str) -> None:
        fields: dict[str, list[str]] = {}
        for column in columns:
            fields.setdefault(column.field.removesuffix("_#"), []).append(column.header or "(no header)")
        listed = "; ".join(f"{field} = {some(names)}" for field, names in fields.items())
        self.gathering.notes += [f"Columns{f' of {sheet}' if sheet else ''}: {listed}."] * (
            bool(fields) and not self.layout.verbatim
        )
        if self.sign and "b" in fields and fields.keys() & {"offsets", "steps", "thresholds", "positions"}:
            self.gathering.notes.append(f"Each step is b {'+' if self.sign == 'plus' else '-'} d.")
        if fields.keys() & {"intercept", "intercepts"}:
            self.gathering.notes.append("The logit is slope × θ + intercept.")

    def texts(self, column: Column, rows: Sequence[Row]) -> list[str]:
        cells = [row.cells[column.at] for row in rows]
        if self.source.path.suffix.lower() not in SPREADSHEETS:
            cells = list(map(unguarded, cells))
        if column.is_number:
            return ["" if fold(cell) in MISSING else cell.strip() for cell in cells]
        if self.layout.verbatim:
            return cells
        cells = ["" if column.field != "id" and cell.strip() in NOT_AVAILABLE else cell.strip() for cell in cells]
        return whole_numbers(cells) if column.field in {"id", "key", "scale", "topic", "dropped"} else cells

    def item(self, name: str, cells: dict[Column, str], text: dict[str, str]) -> Fields:
        values, se = _numbers(cells)
        self.keep_settings(text["scale"], {key: values.pop(key) for key in SETTINGS & values.keys()}, text.get("kind"))
        count = values.pop("option_count", None)
        remark = partial(self.gathering.remark, name=name)
        model = model_name(text.get("model", ""))
        if not model and self.fallback not in ("", *LISTS):
            model = self.fallback
        item = convert(values, se, model, self.fallback, self.sign, remark)
        options = {column.key: cell for column, cell in cells.items() if column.field == "option"} or count
        item["meta"] |= {column.key: cell for column, cell in cells.items() if column.field == "meta"}
        given = {key: text[key] for key in ("scale", "topic", "stem", "key", "image", "alt") if text.get(key)}
        return {"id": name, **self.layout.each, **item, **given, **({"options": options} if options else {})}

    def keep_settings(self, scale: str, numbers: Fields, kind: str | None) -> None:
        if "population_variance" in numbers:
            numbers["population_sd"] = tidy(math.sqrt(max(numbers["population_variance"], 0)))
        population = {key: numbers[f"population_{key}"] for key in ("mean", "sd") if f"population_{key}" in numbers}
        stated = {"D": numbers.get("scaling_constant"), "population": population or None, "kind": kind}
        if self.source.options.D is not None and stated["D"] not in (None, self.source.options.D):
            raise UnsettledError(f"The table's scaling constant is {stated['D']:g}. Drop --D.")
        for key, value in stated.items():
            if value is not None and self.settings.setdefault(scale, {}).setdefault(key, value) != value:
                raise RowError(f"Its {key} differs from that of an earlier item. Give it a scale of its own.")


def _summaries(ids: Sequence[str]) -> set[int]:
    """Rows such as Mean and SD. Where ids are words, as in a vocabulary test, only the closing ones count."""
    found = {at for at, name in enumerate(ids) if SUMMARY.fullmatch(fold(name)) or ids[at : at + 2] == ["M", "SD"]}
    if found and 2 * sum(bool(re.search(r"\d", name)) for name in ids) >= len(ids) - len(found):
        return found
    last_item = max((at for at, name in enumerate(ids) if name and at not in found), default=-1)
    return {at for at in found if at > last_item}


def _numbers(cells: dict[Column, str]) -> Iterator[Fields]:
    """The row's parameters, then their errors."""
    for errors in (False, True):
        found: Fields = {}
        last: dict[str, int] = {}
        for column, cell in cells.items():
            if not column.is_number or column.field.startswith("se_") != errors:
                continue
            name = column.field.removeprefix("se_").removesuffix("_#")
            value = number(cell.strip("()") if errors else cell, column.header)
            if column.field.endswith("_#"):
                if int(column.key) > last.get(name, 0) + 1 and name != "scores":
                    raise RowError(f"{column.header} has a value, but the column before it has none. Fill the gap.")
                last[name] = int(column.key)
                found.setdefault(name, []).append(value)
            else:
                found[name] = value
        yield found
