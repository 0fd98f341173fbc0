"""Turn a plugin's Section into a chapter.

Any error is reported as the plugin's, even if it happens later, when a chart is drawn.
"""

from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from icc_report.core.blocks import Block, Chapter, Chart, Html, Table, Topic
from icc_report.core.plugins.hooks import ContractError, Section
from icc_report.core.results import Analysis
from icc_report.support.language import _

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Blame = Callable[[], AbstractContextManager[None]]
RenderTemplate = Callable[[str | Path, Mapping[str, object]], str]


def chapter_of(section: Section, analysis: Analysis, render_template: RenderTemplate) -> Chapter:
    """Return a section's chapter: its template, its figure and its blocks, in that order."""
    blame = partial(analysis.registry.blame, section)
    is_built_in = analysis.registry.owner(section).is_built_in

    def markup() -> str:
        with blame():
            context = section.context(analysis) if section.context else {}
            return render_template(section.template, {"analysis": analysis, **context})

    def draw_figure(axes: "Axes") -> None:
        figure = axes.get_figure(root=True)
        assert figure and section.figure
        axes.remove()
        section.figure(analysis, figure)

    with blame():
        given = section.blocks(analysis) if section.blocks else ()
        if not isinstance(given, Chapter):
            given = Chapter(f"section-{section.name}", _(section.title), list(given))
        blocks: list[Block] = [Html(markup)] if section.template else []
        if section.figure:
            blocks.append(Chart("", draw_figure, _(section.caption)))
        return replace(given, blocks=[_checked(block, blame, is_built_in) for block in [*blocks, *given.blocks]])


def charts_of(section: Section, analysis: Analysis) -> list[Chart]:
    """Return the charts of a section that `plot` can draw. A chart without a name gets the section's name."""
    blame = partial(analysis.registry.blame, section)
    if section.charts:
        with blame():
            is_built_in = analysis.registry.owner(section).is_built_in
            blocks = [_checked(chart, blame, is_built_in) for chart in section.charts(analysis)]
    else:
        given = chapter_of(section, analysis, lambda _template, _context: "").blocks
        blocks = [inner for block in given for inner in (block.charts if isinstance(block, Topic) else [block])]
    return [replace(block, name=block.name or section.name) for block in blocks if isinstance(block, Chart)]


def _checked(block: Block, blame: Blame, is_built_in: bool) -> Block:
    """Return a section's block, ready to be written. Raise ContractError for a non-Block or a malformed table."""
    if not isinstance(block, Block):
        raise ContractError(f"blocks must give a Paragraph, Table, Chart or another Block, not {block!r:.60}")
    if isinstance(block, Topic):
        return replace(block, blocks=[_checked(inner, blame, is_built_in) for inner in block.blocks])
    if isinstance(block, Chart) and not is_built_in:
        # A worker has neither the plugin's code nor the report's language, so the chart is drawn in this process.
        return replace(block, draw=partial(_draw, block, blame), portable=False)
    if isinstance(block, Table):
        return _checked_table(block)
    return block


def _draw(chart: Chart, blame: Blame, axes: "Axes") -> None:
    with blame():
        chart.draw(axes)


def _checked_table(table: Table) -> Table:
    """Return the table with its rows as lists. Raise ContractError if a row has the wrong number of cells."""
    table = replace(table, rows=[list(row) for row in table.rows])
    if any(len(row) != len(table.head) for row in table.values()):
        raise ContractError(f"each row of a table needs {len(table.head)} cells, as its head has")
    return table
