"""Write each kind of block as Markdown. The output needs no extension of standard Markdown except tables."""

from collections.abc import Iterable, Mapping

from icc_report.core.blocks import (
    Block,
    Chapter,
    Chart,
    Formula,
    Heading,
    Html,
    Link,
    Paragraph,
    Picture,
    Prose,
    Span,
    Strong,
    Table,
    Text,
    spans,
)
from icc_report.documents.charts.item_charts import CardChart
from icc_report.formats.figures.charts import svg_of
from icc_report.formats.html.prose import typeset_prose
from icc_report.formats.markdown.assets import AssetFolder, slug
from icc_report.formats.markdown.escape import escape
from icc_report.formats.maths.typeset import typeset
from icc_report.formats.templating.environment import Templates

PREFIXES = {"bullet": "- ", "alert": "> "}


class MarkdownWriter:
    """Writes chapters and blocks as Markdown. `targets` maps each Link's `anchor` to its address."""

    def __init__(self, templates: Templates, assets: AssetFolder, targets: Mapping[str, str]) -> None:
        self.templates = templates
        self.assets = assets
        self.targets = targets

    def chapter(self, chapter: Chapter) -> str:
        return f"## {escape(chapter.title)}\n\n{self.blocks(chapter)}"

    def blocks(self, chapter: Chapter) -> str:
        pieces, charts, in_list = [], 0, False
        for block in chapter.plain():
            is_bullet = isinstance(block, Paragraph) and block.style == "bullet"
            pieces.append("\n" if is_bullet and in_list else "\n\n")
            in_list = is_bullet
            if isinstance(block, Chart):
                charts += 1
                number = f"-{charts}" if charts > 1 else ""
                pieces.append(self.chart(block, slug(chapter.anchor) + number, chapter))
            else:
                pieces.append(self.block(block))
        return "".join(pieces[1:])

    def block(self, block: Block) -> str:
        if isinstance(block, Heading):
            target = self.targets.get(block.anchor)
            heading = f"### {escape(block.text)}"
            return f'<a id="{target.removeprefix("#")}"></a>\n\n{heading}' if target else heading
        if isinstance(block, Paragraph):
            return PREFIXES.get(block.style, "") + self.text(block.text)
        if isinstance(block, Table):
            return self.table(block)
        if isinstance(block, Picture):
            return f"![{escape(' '.join(block.alt.split()))}]({self.assets.picture(block.image)})"
        if isinstance(block, Formula):
            picture = self.assets.inline([typeset(block.latex, inline=False)]) if block.latex else ""
            return "<br>".join(filter(None, [escape(block.caption), picture]))
        assert isinstance(block, Html)
        return f"<div>{' '.join(block.markup.split())}</div>"

    def text(self, text: Text) -> str:
        pieces: list[str] = []
        for span in spans(text):
            # Only at the ends of a line would a space be lost, so one that follows a span needs no escape.
            if pieces and isinstance(span, str):
                words = span.strip(" ")
                pieces.append(span.replace(words, escape(words), 1))
            else:
                pieces.append(self.span(span))
        return "".join(pieces)

    def span(self, span: str | Span) -> str:
        words = str(escape(str(span)))
        if isinstance(span, Strong):
            return f"**{words}**"
        if isinstance(span, Prose):
            return str(self.assets.inline(typeset_prose(span.text, span.markdown)))
        if isinstance(span, Link) and (target := self.targets.get(span.anchor)):
            return f'<a href="{target}">{words}</a>' if target.startswith("#") else f"[{words}]({target})"
        return words

    def row(self, cells: Iterable[Text]) -> str:
        return "| " + " | ".join(self.text(cell) for cell in cells) + " |"

    def table(self, table: Table) -> str:
        head = self.row(table.head)
        rows = [self.row(cells) for cells in table.printed()]
        rule = "|" + "".join("---|" if index < table.text_columns else "--:|" for index in range(len(table.head)))
        caption = f"**{escape(table.caption)}**\n\n" if table.caption else ""
        return caption + "\n".join([head, rule, *rows])

    def chart(self, chart: Chart, name: str, chapter: Chapter) -> str:
        """Add a chart's file, and return the Markdown that shows it. `name` is a fallback for the file's name."""
        if isinstance(chart, CardChart):
            svg = self.templates.render("markdown/chart.svg.j2", card=chart.card, panel=chart.panel)
            name = f"{chart.panel.name if chart.panel else 'item'}-{slug(chart.card.item.id)}"
            return f"![{escape(chart.title)}]({self.assets.svg(name, svg)})"
        is_safe = chart.name.replace("-", "").isalnum() and chart.name.isascii()
        file = self.assets.svg(chart.name if is_safe else name, svg_of(chart, self.templates.theme))
        picture = f"![{escape(chart.title or chart.caption or chapter.title)}]({file})"
        caption = self.text([Strong(chart.title), " ", chart.caption] if chart.title else chart.caption)
        return f"{caption.strip()}\n\n{picture}".lstrip()
