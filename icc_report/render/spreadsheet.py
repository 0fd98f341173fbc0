"""The report as a table with one row an item: CSV, or XLSX with a second sheet for the scales."""

import csv
import logging
import math
from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime
from io import BytesIO, StringIO
from typing import Any

from icc_report.analysis.results import Analysis, ItemAnalysis, ScaleAnalysis
from icc_report.bank.types import meta_text
from icc_report.bank.write import own_cutoffs
from icc_report.errors import some
from icc_report.hooks import WriteOptions
from icc_report.irt.traits import NAMES
from icc_report.language import sentences
from icc_report.progress import track
from icc_report.tables import guarded

Cell = str | float | None
Row = list[dict[str, Cell]]  # groups of columns, so that a column first met in a late row joins its own group
LONGEST_CELL = 32_767  # characters, in Excel

log = logging.getLogger(__name__)


def render_csv(analysis: Analysis, options: WriteOptions) -> bytes:
    _say_what_is_lost(options.name, [*_beyond_items(analysis), *_beyond_cells(analysis)])
    text = StringIO()
    rows = _grid(_item_row(result, analysis) for result in analysis.items)
    csv.writer(text).writerows([guarded(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    return text.getvalue().encode("utf-8-sig")  # without the mark, Excel misreads all but ASCII


def render_xlsx(analysis: Analysis, options: WriteOptions) -> bytes:
    import xlsxwriter

    items = _grid(_item_row(result, analysis) for result in analysis.items)
    _say_what_is_lost(options.name, [*_beyond_cells(analysis), *_cut_cells(items)])
    output = BytesIO()
    with xlsxwriter.Workbook(output, {"in_memory": True}) as book:
        book.set_properties({"title": analysis.title, "created": datetime(2000, 1, 1)})  # fixed, so that bytes repeat
        _add_sheet(book, "items", items)
        _add_sheet(book, "scales", _grid([*_scale_row(scale), _settings(analysis)] for scale in analysis.scales))
    return output.getvalue()


def _say_what_is_lost(name: str, lost: list[str]) -> None:
    if lost:
        log.info("%s cannot hold %s.", name, some(lost))


def _beyond_items(analysis: Analysis) -> Iterator[str]:
    settings = {
        "the title": analysis.title,
        "the language": analysis.language != "en",
        "the markdown setting": analysis.markdown,
        "the cut scores": any(scale.cuts for scale in analysis.scales),
        "the cut-offs": own_cutoffs(analysis.cutoffs, analysis.registry),
        "the calibration's record": analysis.calibration,
    }
    return (name for name, is_given in settings.items() if is_given)


def _beyond_cells(analysis: Analysis) -> Iterator[str]:
    items = [result.item for result in analysis.items]
    if any(item.image for item in items):
        yield "the pictures"
    if any(not isinstance(value, str) for item in items for value in item.meta.values()):
        yield "lists in meta, except as text"


def _cut_cells(grid: list[list[Cell]]) -> Iterator[str]:
    for row in grid[1:]:
        for name, cell in zip(grid[0], row, strict=True):
            if isinstance(cell, str) and len(cell) > LONGEST_CELL:
                yield f"all of item {row[0]}'s {name}, which is cut at {LONGEST_CELL:,} characters"


def _settings(analysis: Analysis) -> dict[str, Cell]:
    """The bank's own keys, so that the workbook can be imported as the same bank."""
    cells: dict[str, Cell] = {"title": analysis.title, "language": analysis.language}
    cells["markdown"] = "true" if analysis.markdown else None
    for name, own in own_cutoffs(analysis.cutoffs, analysis.registry).items():
        if name == "source":
            cells["cutoffs.source"] = own
        else:
            cells |= {f"cutoffs.{name}.{label}": number for label, number in own.items()}
    for name, value in analysis.calibration.items():
        cells[f"calibration.{name}"] = str(value).lower() if isinstance(value, bool) else value
    return cells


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
        {"stem": item.stem, "alt": item.alt, "key": item.key, "scores": ", ".join(map(str, item.scores))},
        {"option_count": item.option_count},
        {f"option_{label}": text for label, text in item.options.items()},
        {f"meta_{name}": meta_text(value) for name, value in item.meta.items()},
        {f"accept_{code}": reason for code, reason in item.accept.items()},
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
