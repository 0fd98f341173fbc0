"""A comparison of two banks as terminal text, Markdown, HTML or PDF."""

from collections.abc import Callable

from icc_report.analysis.compare import Comparison
from icc_report.hooks import WriteOptions
from icc_report.render.authorship import is_our_comparison, is_our_page, is_our_pdf, sealed
from icc_report.render.charts.card_curves import probability_paths
from icc_report.render.environment import Templates
from icc_report.render.markdown.escape import escape
from icc_report.render.view.comparison import comparison_view

PART_ENTRIES = 300


def as_text(comparison: Comparison, options: WriteOptions) -> bytes:
    view = comparison_view(comparison)
    width = max((len(entry.id) for entry in view.entries), default=0)
    blocks = [view.opening, *view.warnings]
    blocks += ["\n".join(f"{e.movement:>5}  {e.id:<{width}}  {'; '.join(e.lines)}" for e in view.entries)]
    blocks += [
        "\n".join([table.caption, *("  " + "  ".join(row).rstrip() for row in table.rows)]) for table in view.others
    ]
    return ("\n\n".join(filter(None, [*blocks, view.method if view.entries else ""])) + "\n").encode()


def as_markdown(comparison: Comparison, options: WriteOptions) -> bytes:
    templates = Templates(options.templates)
    template = templates.jinja.overlay(finalize=escape).get_template("markdown/comparison.md.j2")
    return sealed(templates.render(template, report=comparison_view(comparison)))


def _pages(comparison: Comparison, options: WriteOptions, templates: Templates, pdf: bool) -> list[bytes]:
    view = comparison_view(comparison)
    size = PART_ENTRIES if pdf else len(view.entries) or 1
    parts = [view.entries[start : start + size] for start in range(0, len(view.entries) or 1, size)]
    context = {"report": view, "pdf": pdf, "paper": options.paper, "paths": probability_paths}
    return [
        templates.render(
            "comparison.html.j2", **context, entries=part, opens=part is parts[0], closes=part is parts[-1]
        )
        for part in parts
    ]


def as_html(comparison: Comparison, options: WriteOptions) -> bytes:
    return sealed(_pages(comparison, options, Templates(options.templates), pdf=False)[0])


def as_pdf(comparison: Comparison, options: WriteOptions) -> bytes:
    from icc_report.render.pdf.document import print_documents

    templates = Templates(options.templates)
    pages = _pages(comparison, options, templates, pdf=True)
    return print_documents(pages, templates, options.paper, comparison.new.title, comparison.new.language)


FORMATS: dict[str, tuple[Callable[[Comparison, WriteOptions], bytes], Callable[[bytes], bool]]] = {
    ".txt": (as_text, is_our_comparison),
    ".md": (as_markdown, is_our_page),
    ".html": (as_html, is_our_page),
    ".pdf": (as_pdf, is_our_pdf),
}
