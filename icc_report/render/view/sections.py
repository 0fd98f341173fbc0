"""The blocks that plugins add to the report."""

import traceback
from pathlib import Path
from typing import NamedTuple

import jinja2
from markupsafe import Markup

from icc_report.analysis.results import Analysis
from icc_report.hooks import ContractError, Section
from icc_report.language import _
from icc_report.render.environment import Templates


class SectionView(NamedTuple):
    title: str
    anchor: str
    html: Markup
    svg: bytes | None
    caption: str


def section_view(section: Section, analysis: Analysis, templates: Templates) -> SectionView:
    from icc_report.render.charts.canvas import report_svg

    with analysis.registry.blame(section):
        context = {"analysis": analysis, **(section.context(analysis) if section.context else {})}
        html = _render(section.template, context, templates)
        draw = section.figure
        svg = report_svg(lambda figure: draw(analysis, figure), templates.theme, wide=True) if draw else None
    return SectionView(_(section.title), f"section-{section.name}", Markup(html), svg, _(section.caption))


def _render(template: str | Path, context: dict[str, object], templates: Templates) -> str:
    name, source = (
        (template.name, template.read_text("utf-8")) if isinstance(template, Path) else ("template", template)
    )
    try:
        return templates.jinja.from_string(source).render(context)
    except jinja2.TemplateError as error:
        frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename == "<template>"]
        line = error.lineno if isinstance(error, jinja2.TemplateSyntaxError) else frames[-1].lineno
        raise ContractError(f"{name}:{line}: {error.message}") from error
