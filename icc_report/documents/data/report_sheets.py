"""Arrange the report as sheets: one with a row for each item, one with a row for each scale, and further tables."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict
from typing import Any

from icc_report.analysis.review.fingerprint import fingerprint
from icc_report.bank.cut_scores import stored_cuts
from icc_report.bank.write import custom_cutoffs
from icc_report.core.blocks import Chapter, SheetRows, Sheets, Table, plain_text
from icc_report.core.evidence import Evidence, ItemEvidence
from icc_report.core.item_fields import Kind
from icc_report.core.item_results import TRAITS, ItemAnalysis, ItemResult
from icc_report.core.items import ITEM_FIELDS, meta_text
from icc_report.core.plugins.hooks import Statistic
from icc_report.core.results import Analysis
from icc_report.core.scale_results import ScaleAnalysis
from icc_report.documents.data.report_data import fields_of
from icc_report.documents.data.scale_sheets import Cells, scale_sheets
from icc_report.documents.decision_words import decision_line
from icc_report.documents.report.pass_rates import level_rows
from icc_report.support.language import _, sentences

# These fields come before the item's content. A field of the kind "special" has columns of its own.
PLACED_FIRST = ("id", "scale", "topic", "model", "unestimated")
CONTENT = {name: each.kind for name, each in ITEM_FIELDS.items() if name not in PLACED_FIRST and each.kind != "special"}
MOST_IN_A_GROUP = 300  # the most columns in one group, such as the group for `meta`
OVERFLOW_COLUMN = re.compile(r"more_\w+_text")
SheetRow = list[Cells]  # groups of columns, so that a column first met in a late row joins its own group


def report_sheets(analysis: Analysis, chapters: Sequence[Chapter]) -> Sheets:
    """Return the sheets of a report's workbook, with lists of what a CSV file or a workbook cannot hold.

    `chapters` are those of third-party plugins. Each of their tables becomes a sheet.
    """
    settings = _settings(analysis)
    grids = {
        "items": _grid(_item_row(result, analysis) for result in analysis.everything),
        "scales": _grid([*_scale_row(scale, analysis), settings] for scale in analysis.scales),
    }
    optional: dict[str, list[SheetRow]] = {
        "levels": [[row] for scale in analysis.scales for row in level_rows(scale)],
        "score_table": list(_score_rows(analysis)),
        "observed": [[{"id": name, **each._asdict()}] for name, each in analysis.summaries.items()],
    }
    grids |= {name: _grid(rows) for name, rows in optional.items() if rows}
    grids |= {name: _grid([row] for row in rows) for name, rows in scale_sheets(analysis).items() if rows}
    if analysis.data and analysis.data.notes:
        notes: SheetRows = [[_(note.what), note.count, ", ".join(note.names)] for note in analysis.data.notes]
        grids["data"] = [["what", "count", "which"], *notes]
    if decided := list(_decision_rows(analysis)):
        grids["decisions"] = _grid(decided)
    if uses := list(_history_rows(analysis)):
        grids["history"] = _grid(uses)
    beyond_items = list(_beyond_items(analysis))
    for name, statistic in analysis.registry.item_statistics.items():
        if "table" in statistic.places and name not in grids and (rows := list(_records(name, analysis))):
            grids[name] = _grid(rows)
            beyond_items.append(f"the table of {name}")
    for chapter in chapters:
        tables = [block for block in chapter.plain() if isinstance(block, Table)]
        for number, table in enumerate(tables, 1):
            name = f"{chapter.anchor} {number}" if number > 1 else chapter.anchor
            grids[name] = [list(table.head), *table.values()]
        if tables:
            beyond_items.append(f"the tables of {chapter.title}")
    fingerprints = [fingerprint(result, analysis.redacted) for result in analysis.everything]
    crowded = [
        f"a column for each name in {name}" for name in map(str, grids["items"][0]) if OVERFLOW_COLUMN.fullmatch(name)
    ]
    return Sheets(grids, beyond_items, [*_beyond_cells(analysis), *crowded], fingerprints, analysis.next_decision_time)


def _decision_rows(analysis: Analysis) -> Iterator[SheetRow]:
    """Yield a row for each decision that the reviewers have already made.

    No column is called "decision". Otherwise, when a reviewer returns the workbook, these rows would be read as new
    decisions.
    """
    for result in analysis.everything:
        for each in result.decisions:
            cells = {"id": result.item.id, "reviewer": each.reviewer, "decided": each.decision, "note": each.note}
            yield [{**cells, "stale": str(each.stale).lower()}]


def _history_rows(analysis: Analysis) -> Iterator[SheetRow]:
    """Yield a row for each sitting of each item."""
    for result in analysis.everything:
        for use in result.history:
            counts: Cells = {"id": result.item.id, "sitting": use.sitting, "n": use.n, "mean": use.mean}
            states: Cells = {"on_scale": str(use.on_scale).lower(), "drifted": str(use.drifted).lower()}
            yield [counts, states, {"edited": ", ".join(use.edited), "model": use.model}, _flattened(use.parameters)]


def _score_rows(analysis: Analysis) -> Iterator[SheetRow]:
    """Yield a row for each possible total of each scale and form."""
    for scale in analysis.scales:
        for name, form in {"": scale, **scale.forms}.items():
            for row in form.score_table:
                yield [{"scale": scale.scale.name, "form": name}, row._asdict()]


def _records(statistic: str, analysis: Analysis) -> Iterator[SheetRow]:
    """Yield each row of an item statistic whose value is a table, for every item. Lists in a row are left out."""
    for result in analysis.everything:
        for record in (result.evidence and result.evidence[statistic]) or ():
            fields = record if isinstance(record, Mapping) else fields_of(record)
            cells = {name: str(cell).lower() if isinstance(cell, bool) else cell for name, cell in fields.items()}
            yield [{"id": result.item.id}, {name: cell for name, cell in cells.items() if not isinstance(cell, tuple)}]


def _beyond_items(analysis: Analysis) -> Iterator[str]:
    """Return the names of the bank's settings that the sheet "items", and so a CSV file, cannot hold."""
    settings = {
        "the title": analysis.title,
        "the language": analysis.language != "en",
        "the markdown setting": analysis.markdown,
        "the cut scores": any(scale.cuts for scale in analysis.scales),
        "the reported scale": any(scale.scale.reported for scale in analysis.scales),
        "the forms": analysis.forms,
        "the history": any(scale.sittings for scale in analysis.scales),
        "the cut-offs": custom_cutoffs(analysis.cutoffs, analysis.registry),
    }
    return (name for name, is_given in settings.items() if is_given)


def _beyond_cells(analysis: Analysis) -> Iterator[str]:
    """Yield the names of the things in the bank that no sheet can hold."""
    items = [result.item for result in analysis.everything]
    if any(item.image for item in items):
        yield "the pictures"
    if any(not isinstance(value, str) for item in items for value in item.meta.values()):
        yield "lists in meta, except as text"


def _grid(rows: Iterable[SheetRow]) -> SheetRows:
    """Return a header and the rows, without the columns that are empty throughout."""
    columns = [_limit_columns(groups) for groups in zip(*rows, strict=True)]
    names: list[str] = []
    for groups in columns:
        used = {name for group in groups for name, cell in group.items() if cell not in (None, "")}
        in_order = dict.fromkeys(name for group in groups for name in group if name in used)
        names += sorted(in_order, key=lambda name: bool(OVERFLOW_COLUMN.fullmatch(name)))
    grid: SheetRows = [list(names)]
    for row in zip(*columns, strict=True):
        cells = {name: cell for group in row for name, cell in group.items()}
        grid.append([cells.get(name) for name in names])
    return grid


def _limit_columns(groups: Sequence[Cells]) -> Sequence[Cells]:
    """Return the cells of one group of columns, such as the meta_ columns, in at most MOST_IN_A_GROUP + 1 columns.

    `groups` has one entry for each row. If each row had column names of its own, the table would grow as the square of
    the number of rows. So all but the MOST_IN_A_GROUP commonest columns are joined into one column of text.
    """
    counts = Counter(name for group in groups for name in group)
    if len(counts) <= MOST_IN_A_GROUP:
        return groups
    kept = {name for name, _count in counts.most_common(MOST_IN_A_GROUP)}
    shared = f"more_{next(iter(counts)).partition('_')[0]}_text"
    bounded = []
    for group in groups:
        lines = [f"{name}: {cell}" for name, cell in group.items() if name not in kept and cell not in (None, "")]
        bounded.append({name: cell for name, cell in group.items() if name in kept} | {shared: "\n".join(lines)})
    return bounded


def _flattened(values: Mapping[str, Any], prefix: str = "") -> Cells:
    """Return nested values with a column for each number, such as steps_1 and steps_2, or s_x2 and s_x2_df."""
    cells: Cells = {}
    for name, value in values.items():
        if hasattr(value, "_asdict"):
            value = value._asdict()
        elif isinstance(value, tuple):
            value = dict(enumerate(value, 1))
        if isinstance(value, Mapping):
            parts = {name if part == "value" else f"{name}_{part}": inner for part, inner in value.items()}
            cells |= _flattened(parts, prefix)
        else:
            cells[prefix + name] = value
    return cells


def _statistics(evidence: Evidence | None, statistics: Mapping[str, Statistic], prefix: str) -> Cells:
    if evidence is None:
        return {}
    return _flattened({name: evidence[name] for name, each in statistics.items() if "sheet" in each.places}, prefix)


def _item_row(result: ItemResult, analysis: Analysis) -> SheetRow:
    """Return an item's row, as groups of columns."""
    item, scale = result.item, result.scale
    estimated = result if isinstance(result, ItemAnalysis) else None
    accepted = [f"{flag.code}: {flag.accepted}" for flag in result.flags if flag.accepted is not None]
    suggested = next((flag.suggested_key for flag in result.open_flags if flag.suggested_key), None)
    return [
        {"id": item.id, "scale": item.scale, "topic": item.topic},
        {
            "finding_rank": analysis.finding_ranks.get(item.id),
            "finding_level": next((flag.level for flag in result.open_flags), None),
            "current_key": item.key if suggested else None,
            "suggested_key": suggested,
        },
        {"model": item.model, "scaling_constant": scale.D},
        _flattened({name: value for name, value in item.parameters.items() if not isinstance(value, tuple)}),
        _flattened({name: value for name, value in item.parameters.items() if isinstance(value, tuple)}),
        _flattened(item.se, "se_"),
        _verdicts(estimated, analysis) if estimated else {},
        _curves(estimated) if estimated else {},
        {
            "unestimated": "" if item.is_draft else item.unestimated,
            "flags": ", ".join(flag.code for flag in result.open_flags),
            "flag_levels": ", ".join(flag.level for flag in result.open_flags),
            "accepted_flags": "; ".join(accepted),
            "flag_text": sentences(text for flag in result.flags for text in (flag.text, flag.advice)),
        },
        {
            "outcome_label": result.outcome if analysis.is_reviewed else None,
            "outcome_text": "\n".join(plain_text(decision_line(each)) for each in result.decisions),
        },
        _statistics(result.evidence, analysis.registry.item_statistics, "evidence_"),
        _options(result.observed),
        {f"{name}_text": verdict.text for name, verdict in result.verdicts.items()},
        {name: _cell(getattr(item, name), kind) for name, kind in CONTENT.items()},
        {"option_count": item.option_count},
        {f"option_{label}": text for label, text in item.options.items()},
        {f"meta_{name}": meta_text(value) for name, value in item.meta.items()},
        {f"accept_{code}": reason for code, reason in item.accept.items()},
        {"kind": scale.kind, "population_mean": scale.population.mean, "population_sd": scale.population.sd},
    ]


def _cell(value: Any, kind: Kind) -> str | None:
    """Return a field of an item as the text of one cell."""
    if kind == "number":
        return None if value is None else f"{value:.12g}"
    if kind == "numbers":
        return "; ".join(f"{number:.12g}" for number in value)
    if kind == "whole numbers":
        return ", ".join(map(str, value))
    if kind == "yes or no":
        return "true" if value else None
    return str(value)


def _curves(result: ItemAnalysis) -> Cells:
    curves = result.curves
    return {
        "expected_percent": curves.expected_percent,
        "peak_theta": curves.peak_theta,
        "peak_information": curves.peak_information,
    }


def _verdicts(result: ItemAnalysis, analysis: Analysis) -> Cells:
    cells: Cells = {}
    for name in analysis.registry.interpreters:
        verdict = result.verdicts.get(name)
        trait = getattr(result.traits, name) if name in TRAITS else None
        cells[f"{name}_standardized" if name in TRAITS else f"{name}_number"] = verdict.number if verdict else None
        if trait and trait.assumed:
            cells[f"{name}_label"] = "assumed"
        else:
            cells[f"{name}_label"] = verdict.label if verdict else None
    return cells


def _options(evidence: ItemEvidence | None) -> Cells:
    cells: Cells = {}
    for option in evidence.options if evidence else ():
        cells[f"evidence_share_{option.label}"] = option.share
        cells[f"evidence_rest_{option.label}"] = option.rest
    return cells


def _scale_row(result: ScaleAnalysis, analysis: Analysis) -> SheetRow:
    """Return a scale's row, as groups of columns."""
    scale = result.scale
    return [
        {
            "scale": scale.name,
            "kind": scale.kind,
            "items": len(result.items),
            "items_to_review": result.to_review,
            "scaling_constant": scale.D,
            "population_mean": scale.population.mean,
            "population_sd": scale.population.sd,
            "reliability_if_all_taken": result.reliability,
            "maximum_score": result.maximum_score,
        },
        _statistics(result.evidence, analysis.registry.scale_statistics, "sample_"),
        _flattened({"peak": result.peak}),
        _cuts(result),
        _flattened({"reported": asdict(scale.reported)} if scale.reported else {}),
        {"origin": scale.origin},
        {f"linked_{name}": _setting(value) for name, value in (asdict(scale.linked) if scale.linked else {}).items()},
        {
            f"stated_{kind}_{name}": "\n".join(value) if isinstance(value, list) else value
            for name, cut in stored_cuts(scale, (each.item for each in analysis.everything)).items()
            for kind, value in cut.items()
        },
    ]


def _cuts(result: ScaleAnalysis) -> Cells:
    cells: Cells = {}
    if rates := result.pass_rates:
        cells |= _flattened({name: rates.reached(name) for name in rates.cuts}, "sample_cut_")
    cells |= _flattened({name: result.at_cut(name) for name in result.cuts}, "cut_") | _flattened(
        result.passing, "cut_"
    )
    for name in result.cuts:
        if indices := result.classification(name):
            cells[f"cut_{name}_accuracy"], cells[f"cut_{name}_consistency"] = indices
    return cells


def _settings(analysis: Analysis) -> Cells:
    """Return the bank's settings under the bank's own keys, so that importing the workbook gives the same bank."""
    cells: Cells = {"title": analysis.title, "language": analysis.language}
    cells["markdown"] = "true" if analysis.markdown else None
    for name, own in custom_cutoffs(analysis.cutoffs, analysis.registry).items():
        if name == "source":
            cells["cutoffs.source"] = own
        else:
            cells |= {f"cutoffs.{name}.{label}": number for label, number in own.items()}
    cells |= {f"forms.{name}": "\n".join(ids) for name, ids in analysis.forms.items()}
    cells |= {f"calibration.{name}": _setting(value) for name, value in analysis.calibration.items()}
    cells |= {f"responses.{name}": _setting(value) for name, value in analysis.responses.items() if name != "map"}
    cells |= {f"responses.map.{role}": column for role, column in analysis.responses.get("map", {}).items()}
    return cells


def _setting(value: Any) -> str | float:
    """Return a value of the bank as one cell. A list has a line for each entry, and a mapping is JSON."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, Mapping):
        return json.dumps(dict(value), ensure_ascii=False)
    return value if isinstance(value, str | int | float) else "\n".join(str(_setting(each)) for each in value)
