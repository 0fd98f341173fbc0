"""Show an analysis or an item in a notebook. An iframe keeps its styles apart from the notebook's."""

from markupsafe import Markup

from icc_report.core.item_results import ItemAnalysis, notebook_html
from icc_report.core.plugins.hooks import WriteOptions
from icc_report.core.results import Analysis
from icc_report.documents.cards.card import scale_cards
from icc_report.formats.output import report_document
from icc_report.support.language import use_language
from icc_report.support.processes import jobs

FRAME = Markup(
    '<iframe title="{}" style="width:100%;height:{}px;border:0" srcdoc="{}" '
    "onload=\"if({})this.style.height=this.contentDocument.body.offsetHeight+20+'px'\"></iframe>"
)


@notebook_html.register
def analysis_html(analysis: Analysis) -> str:
    """Return the whole report as HTML for a notebook's cell."""
    from icc_report.formats.html.document import render_html  # imported late, since Jinja is slow to load

    with analysis.use_language(), jobs.job_cache():
        page = render_html(report_document(analysis, None), WriteOptions())
    return _frame(analysis.title, page.decode(), 720, fit_to_content=False)


@notebook_html.register
def item_html(result: ItemAnalysis) -> str:
    """Return an item's card as HTML for a notebook's cell."""
    from icc_report.formats.templating.environment import Templates

    wording = result.wording
    with use_language(wording.language, result.scale.kind, wording.locales):
        (card,) = scale_cards([result], [result])
        page = Templates().render("html/notebook_item.html.j2", card=card, report=wording, pdf=False, paper="A4")
    return _frame(result.item.id, page.decode(), 480, fit_to_content=True)


def _frame(title: str, page: str, height: int, fit_to_content: bool) -> str:
    """Return an iframe that holds the page. `height` is in pixels."""
    # Without a base of its own, a link to an item would load the notebook into the frame.
    return str(
        FRAME.format(title, height, page.replace("<head>", '<head><base href="about:srcdoc">', 1), int(fit_to_content))
    )
