"""Dividing the items among pages, and writing each."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import PurePath
from typing import NamedTuple

from markupsafe import Markup

from icc_report.analysis.results import Analysis
from icc_report.hooks import WriteOptions
from icc_report.language import _
from icc_report.progress import track
from icc_report.render.authorship import sealed
from icc_report.render.environment import Templates
from icc_report.render.markdown.companions import Companions, slug
from icc_report.render.markdown.escape import escape
from icc_report.render.view.card import Card
from icc_report.render.view.report import build_report

PAGE_ITEMS = 100


class Page(NamedTuple):
    title: str
    file: str
    cards: Sequence[Card]


def render_markdown(analysis: Analysis, options: WriteOptions) -> dict[str, bytes]:
    templates = Templates(options.templates)
    report = build_report(analysis, templates)
    companions = Companions(PurePath(options.name).stem, templates.theme["paper"])
    pages = list(_pages(report.cards)) if len(report.cards) > PAGE_ITEMS else []
    homes = {card.item.id: page.file for page in pages for card in page.cards}
    markdown = templates.jinja.overlay(finalize=escape)

    def link(card: Card, from_index: bool = True) -> Markup:
        # Sites differ in how they link to a place on another page, so those links stop at the page.
        if pages and from_index:
            return Markup(f"[{escape(card.item.id)}]({companions.prefix}{homes[card.item.id]})")
        return Markup(f'<a href="#item-{slug(card.item.id)}">{escape(card.item.id)}</a>')

    def chart(card: Card, options: bool = False) -> Markup:
        svg = templates.render("markdown/chart.svg.j2", card=card, options=options)
        return companions.svg(f"{'options' if options else 'item'}-{slug(card.item.id)}", svg)

    def render(name: str, **context: object) -> bytes:
        context |= {"report": report, "analysis": analysis, "files": companions, "link": link, "chart": chart}
        return templates.render(markdown.get_template(f"markdown/{name}.md.j2"), **context, slug=slug)

    index = render("report", pages=pages)
    companions.prefix = ""
    for page in track(pages, "Writing pages"):
        companions.add(page.file, render("page", page=page, index=options.name))
    return {options.name: sealed(index), **companions.files}


def _grouped(cards: Sequence[Card], key: Callable[[Card], str]) -> dict[str, list[Card]]:
    groups: dict[str, list[Card]] = {}
    for card in cards:
        groups.setdefault(key(card), []).append(card)
    return groups


def _pages(cards: Sequence[Card]) -> Iterator[Page]:
    """A page for each scale; for a long one, for each topic; and for a long topic, for each hundred items."""
    scales = _grouped(cards, lambda card: card.item.scale)
    for scale, members in scales.items():
        topics = _grouped(members, lambda card: card.item.topic) if len(members) > PAGE_ITEMS else {"": members}
        for topic, chosen in topics.items():
            title = " · ".join(filter(None, [scale if len(scales) > 1 else "", topic])) or _("Items")
            for start in range(0, len(chosen), PAGE_ITEMS):
                part = chosen[start : start + PAGE_ITEMS]
                span = f" ({start + 1}–{start + len(part)})" if len(chosen) > PAGE_ITEMS else ""
                name = slug(f"{scale}\n{topic}") + (f"-{start // PAGE_ITEMS + 1}" if start else "")
                yield Page(title + span, f"items-{name}.md", part)
