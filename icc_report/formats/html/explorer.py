"""Write the explorer, an HTML page with a slider for each parameter of a model.

The page calculates nothing. It holds the results for every "setting", which is one combination of the sliders' values.
Each setting has a row of probabilities, and a line of JSON with the chart's markers and the explanations. Both are
compressed.

The settings are ordered so that the location parameter, such as b, changes fastest. If that parameter only shifts the
curve, each row repeats most of the row before, and compresses to a few bytes. Other models may compress less well, so
if a page is too large, its sliders get larger steps.
"""

import json
import math
import zlib
from base64 import b64encode
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

from icc_report.analysis.explorer.explore import explore
from icc_report.analysis.explorer.sliders import Sliders, slider_label, sliders
from icc_report.core.grid import CHART, GRID, TABLE
from icc_report.core.item_results import ItemAnalysis
from icc_report.core.plugins.hooks import Model
from icc_report.core.results import Analysis
from icc_report.documents.cards.curves import guides_and_marker
from icc_report.documents.worked_example import probability_names
from icc_report.formats.templating.environment import Templates
from icc_report.support.language import MINUS, ROUND_UP_FACTOR, brief, sentences
from icc_report.support.saving import checksum
from icc_report.support.saving.overwrite_guard import write_outputs

LARGEST_PAGE = 1_000_000  # bytes
MAX_SETTINGS = 27_000  # a few seconds' work
DECIMALS = 4
POINTS = len(GRID[CHART])


def write_explorer(analysis: Analysis, path: Path, *, force: bool = False) -> None:
    """Write a page whose sliders start at the parameters of the only item in the analysis."""
    with analysis.use_language():
        write_outputs({path: lambda: _page_that_fits(analysis)}, analysis.inputs, force=force)


def _page_that_fits(analysis: Analysis) -> bytes:
    """Return the page, giving the sliders larger and larger steps until the page is smaller than LARGEST_PAGE."""
    (first,) = analysis.items
    model = analysis.registry.model(first.item.model)
    start: dict[str, Any] = {**model.implied, **first.item.parameters}
    max_settings = MAX_SETTINGS
    while True:
        values = sliders(model, start, max_settings)
        page = _page(analysis, model, values, start)
        if len(page) < LARGEST_PAGE:
            return page
        max_settings = math.prod(map(len, values.values())) * LARGEST_PAGE // (len(page) + 1)


def _page(analysis: Analysis, model: Model, values: Sliders, start: dict[str, float]) -> bytes:
    """Return the page for these values of the sliders."""
    (first,) = analysis.items
    order = sorted(values, key=lambda name: model.free[name].location or name == "b")
    settings = (dict(zip(order, each, strict=True)) for each in product(*(values[name] for name in order)))
    no_curves = np.zeros_like(first.curves.drawn)
    rows, lines = [], []
    for result in explore(analysis, settings):
        curves = no_curves if isinstance(result, str) else result.curves.drawn
        rows.append(np.rint(curves * (ROUND_UP_FACTOR * 10**DECIMALS)).astype("<u2").tobytes())
        lines.append(json.dumps(_markers_and_text(result), ensure_ascii=False))
    html = Templates().render(
        "html/explorer.html.j2",
        language=analysis.language,
        model=model,
        constant=brief(first.scale.D) if any(parameter.slope for parameter in model.parameters) else None,
        curve_names=probability_names(first),
        sliders=[
            {
                "name": name,
                "meaning": slider_label(model.free[name]),
                "labels": _labels(own),
                "start": own.index(start[name]),
                "stride": math.prod(len(values[later]) for later in order[order.index(name) + 1 :]),
            }
            for name, own in values.items()
        ],
        data={
            "points": POINTS,
            "tablePoints": list(range(POINTS)[TABLE]),
            "decimals": DECIMALS,
            "probabilities": _packed(b"".join(rows)),
            "settings": _packed("\n".join(lines).encode()),
        },
    )
    return checksum.add_to_text(html.rstrip(), checksum.MARKUP_LINE)


def _markers_and_text(result: ItemAnalysis | str) -> dict[str, Any]:
    """Return what the page shows beside the curve. `result` is an error message if the parameters are not valid."""
    if isinstance(result, str):
        return {"refusal": result}
    guides, marker = guides_and_marker(result)
    return {
        "guides": guides,
        "marker": marker,
        "verdicts": [[each.title, each.printed, each.word, each.text] for each in result.verdicts.values()],
        "flags": [[flag.level, flag.title, sentences([flag.text, flag.advice])] for flag in result.flags],
    }


def _labels(values: list[float]) -> list[str]:
    return [f"{value:z.15g}".replace("-", MINUS) for value in values]


def _packed(data: bytes) -> str:
    """Return the data compressed and encoded as base64."""
    return b64encode(zlib.compress(data)).decode()
