"""The report as a table with one row an item: CSV, or XLSX with a second sheet for the scales."""

import csv
import math
from collections.abc import Iterable, Mapping
from datetime import datetime
from io import BytesIO, StringIO
from typing import Any

from icc_report.analysis.results import Analysis, ItemAnalysis, ScaleAnalysis
from icc_report.bank.types import meta_text
from icc_report.hooks import WriteOptions
from icc_report.irt.traits import NAMES
from icc_report.language import sentences
from icc_report.progress import track
from icc_report.tables import guarded

Cell = str | float | None
Row = list[dict[str, Cell]]  # groups of columns, so that a column first met in a late row joins its own group


def render_csv(analysis: Analysis, options: WriteOptions) -> bytes:
    text = StringIO()
    rows = _grid(_item_row(result, analysis) for result in analysis.items)
    csv.writer(text).writerows([guarded(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    return text.getvalue().encode("utf-8-sig")  # without the mark, Excel misreads all but ASCII


def render_xlsx(analysis: Analysis, options: WriteOptions) -> bytes:
    import xlsxwriter

    output = BytesIO()
    with xlsxwriter.Workbook(output, {"in_memory": True}) as book:
        book.set_properties({"title": analysis.title, "created": datetime(2000, 1, 1)})  # fixed, so that bytes repeat
        _add_sheet(book, "items", _grid(_item_row(result, analysis) for result in analysis.items))
        _add_sheet(book, "scales", _grid(map(_scale_row, analysis.scales)))
    return output.getvalue()


def _add_sheet(book: Any, name: str, grid: list[list[Cell]]) -> None:
    sheet = book.add_worksheet(name)
    bold = book.add_format({"bold": True, "bottom": 1})
    for column, cells in enumerate(zip(*grid, strict=True)):
        widest = max(len(cell) if isinstance(cell, str) else 8 for cell in cells)
        sheet.set_column(column, column, min(widest + 4, 50))
    for line, row in enumerate(track(grid, "Writing rows")):
        for column, cell in enumerate(row):
            if isinstance(cell, str) and cell:
                sheet.write_string(line, column, cell, None if line else bold)
            elif isinstance(cell, float | int) and math.isfinite(cell):
                sheet.write_number(line, column, cell)
    sheet.freeze_panes(1, 1)
    sheet.autofilter(0, 0, len(grid) - 1, len(grid[0]) - 1)


def _grid(rows: Iterable[Row]) -> list[list[Cell]]:
    """A header and the rows, without the columns that are empty throughout."""
    listed = list(rows)
    names: list[str] = []
    for groups in zip(*listed, strict=True):
        used = {name for group in groups for name, cell in group.items() if cell not in (None, "")}
        names += dict.fromkeys(name for group in groups for name in group if name in used)
    flat = ({name: cell for group in row for name, cell in group.items()} for row in listed)
    return [list(names), *([row.get(name) for name in names] for row in flat)]


def _spread(values: Mapping[str, Any], prefix: str = "") -> dict[str, Cell]:
    cells: dict[str, Cell] = {}
    for name, value in values.items():
        numbered = (
            {f"{name}_{k}": each for k, each in enumerate(value, 1)} if isinstance(value, tuple) else {name: value}
        )
        cells |= {prefix + column: cell for column, cell in numbered.items()}
    return cells


def _item_row(result: ItemAnalysis, analysis: Analysis) -> Row:
    item, scale, curves = result.item, result.scale, result.curves
    verdicts: dict[str, Cell] = {}
    for name in analysis.registry.interpreters:
        verdict = result.verdicts.get(name)
        number = f"{name}_standardized" if name in NAMES else f"{name}_number"
        assumed = name in NAMES and getattr(getattr(result.traits, name), "assumed", False)
        verdicts[number] = verdict.number if verdict else None
        verdicts[f"{name}_label"] = "assumed" if assumed else verdict.label if verdict else None
    return [
        {"id": item.id, "scale": item.scale, "topic": item.topic, "model": item.model, "scaling_constant": scale.D},
        _spread({name: value for name, value in item.parameters.items() if not isinstance(value, tuple)}),
        _spread({name: value for name, value in item.parameters.items() if isinstance(value, tuple)}),
        _spread(item.se, "se_"),
        verdicts,
        {
            "expected_percent": curves.expected_percent,
            "peak_theta": curves.peak_theta,
            "peak_information": curves.peak_information,
            "flags": ", ".join(flag.code for flag in result.open_flags),
            "accepted_flags": "; ".join(f"{f.code}: {f.accepted}" for f in result.flags if f.accepted is not None),
            "flag_text": sentences(text for flag in result.flags for text in (flag.text, flag.advice)),
        },
        _evidence(result),
        {f"{name}_text": verdict.text for name, verdict in result.verdicts.items()},
        {"stem": item.stem, "key": item.key, "option_count": item.option_count},
        {f"option_{label}": text for label, text in item.options.items()},
        {f"meta_{name}": meta_text(value) for name, value in item.meta.items()},
        {"kind": scale.kind, "population_mean": scale.population.mean, "population_sd": scale.population.sd},
    ]


def _evidence(result: ItemAnalysis) -> dict[str, Cell]:
    if (evidence := result.evidence) is None:
        return {}
    cells = {name: getattr(evidence, name) for name in ("n", "mean", "item_rest", "rmsd")}
    cells |= dict(zip(("s_x2", "s_x2_df", "s_x2_p"), evidence.s_x2 or (None,) * 3, strict=True))
    for option in evidence.options:
        cells |= {f"share_{option.label}": option.share, f"rest_{option.label}": option.rest}
    return {f"evidence_{name}": cell for name, cell in cells.items()}


def _scale_row(result: ScaleAnalysis) -> Row:
    scale = result.scale
    return [
        {
            "scale": scale.name,
            "kind": scale.kind,
            "items": len(result.items),
            "items_to_review": sum(item.needs_review for item in result.items),
            "scaling_constant": scale.D,
            "population_mean": scale.population.mean,
            "population_sd": scale.population.sd,
            "reliability_if_all_taken": result.reliability,
            "maximum_score": result.maximum_score,
        },
        {f"sample_{name}": getattr(result.evidence, name, None) for name in ("n", "alpha", "mean", "sd")},
        {f"peak_{name}": value for name, value in result.peak._asdict().items()},
        {f"cut_{cut}_{name}": value for cut, point in result.cuts.items() for name, value in point._asdict().items()},
    ]
