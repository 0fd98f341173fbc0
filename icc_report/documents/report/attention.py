"""Build the chapter "Items that need attention": the findings to review, worst first, and then the notes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from icc_report.core.blocks import Block, Cell, Heading, Link, Listing, Paragraph, Span, Strong, Table, Topic
from icc_report.core.item_results import Finding
from icc_report.core.plugins.hooks import Flag
from icc_report.core.results import Analysis
from icc_report.documents.cards.card import item_link
from icc_report.documents.report.suspects import counts_by_kind, first_of, is_suspect, suspects
from icc_report.documents.spans import filled, with_commas
from icc_report.support.language import _

NEARLY_ALL = 0.8
FEWEST_TO_SHARE = 5
MOST_NAMED = 20  # the most items that one note names. The index or the CSV has them all
MOST_LISTED = 200  # the most findings to review that a large test lists


class ReviewEntry(NamedTuple):
    """One row of the list of items to review: a flag, and links to all the items whose flag has the same text."""

    links: list[Span]
    flag: Flag
    symptoms: list[str]

    @property
    def items(self) -> list[str | Span]:
        return with_commas(self.links)

    @property
    def anchor(self) -> str:
        """The link target of the first of these items that has a card, or ""."""
        return next((link.anchor for link in self.links if isinstance(link, Link)), "")

    @property
    def also(self) -> str:
        return _("Also: {symptoms}", symptoms=" · ".join(self.symptoms)) if self.symptoms else ""


@dataclass(frozen=True)
class ReviewList(Listing):
    """The block that lists the findings to review."""

    entries: Sequence[ReviewEntry]
    work = 0.25

    def plain(self) -> list[Block]:
        rows: list[list[Cell]] = []
        for entry in self.entries:
            why: list[str | Span] = [Strong(entry.flag.title), " ", entry.flag.text]
            rows.append([entry.items, [*why, "\n", entry.also] if entry.also else why, entry.flag.advice])
        return [Table([_("Item"), _("Why"), _("What to do")], rows, text_columns=3)]


Found = list[tuple[Link, Finding]]


def attention(analysis: Analysis) -> list[Block]:
    """Return the blocks of the chapter.

    First comes one alert for each finding that nearly all items have. Then come the possible miskeys, the other
    findings to review, the flags that are only notes, and the accepted flags.
    """
    found = [
        (item_link(result.item.id), finding)
        for result in analysis.all_flagged
        for finding in result.findings
        if not is_suspect(result, finding.flag)
    ]
    by_kind: dict[tuple[str, str], Found] = {}
    for link, finding in found:
        by_kind.setdefault((finding.flag.title, finding.flag.level), []).append((link, finding))
    shared = [
        (title, level)
        for (title, level), members in by_kind.items()
        if level == "review" and _are_nearly_all(len(members), analysis)
    ]

    blocks: list[Block] = [_shared_alert(by_kind[kind], analysis) for kind in shared]
    blocks += filter(None, [counts_by_kind(analysis)])
    ranked = suspects(analysis)
    blocks += ranked
    own = [(link, each) for link, each in found if (each.flag.title, each.flag.level) not in shared]
    if review := [(link, each) for link, each in own if each.flag.level == "review"]:
        blocks += [Heading(_("Other items to review"))] if ranked else []
        blocks += _review_list(review, analysis)
    review_texts = {each.flag.text for _link, each in review}
    noted = [(link, each) for link, each in own if each.flag.level == "note" and each.flag.text not in review_texts]
    if notes := _notes(noted, analysis):
        blocks.append(Topic(_("Notes"), notes))
    if accepted := _accepted(analysis):
        blocks.append(Topic(_("Accepted flags"), accepted))
    return blocks


def _review_list(found: Found, analysis: Analysis) -> list[Block]:
    if analysis.is_large and len(found) > MOST_LISTED:
        return [Paragraph(first_of(MOST_LISTED, len(found)), "intro"), ReviewList(_entries(found[:MOST_LISTED]))]
    return [ReviewList(_entries(found))]


def _are_nearly_all(count: int, analysis: Analysis) -> bool:
    return count >= max(FEWEST_TO_SHARE, NEARLY_ALL * len(analysis.everything))


def _entries(found: Found) -> list[ReviewEntry]:
    """Return the findings as entries. Findings with the same title, text and advice share an entry."""
    entries: dict[tuple[str, str, str], ReviewEntry] = {}
    for link, (flag, symptoms) in found:
        entry = entries.setdefault((flag.title, flag.text, flag.advice), ReviewEntry([], flag, []))
        entry.links.append(link)
        entry.symptoms.extend(each.title for each in symptoms if each.title not in entry.symptoms)
    return list(entries.values())


def _shared_alert(members: Found, analysis: Analysis) -> Paragraph:
    """Return the alert for a finding that nearly all items have."""
    text = _(
        "{count} of the {total} items are flagged “{title}”. When nearly all items share a flag, look first at "
        "the whole bank: its scaling constant, population and direction of scoring.",
        count=f"{len(members):,}",
        total=f"{len(analysis.everything):,}",
        title=members[0][1].flag.title,
    )
    return Paragraph([text, "\n", *_all_but([link for link, _finding in members], analysis)], "alert")


def _all_but(links: Sequence[Link], analysis: Analysis) -> list[str | Span]:
    """Return "Every item.", or "Every item but …" with the items that are not among `links`."""
    included = {link.text for link in links}
    others = [item_link(result.item.id) for result in analysis.everything if result.item.id not in included]
    if not others:
        return [_("Every item.")]
    before, _field, after = filled(_("Every item but {items}."), items="")
    return [before, *_short_list(others), after]


def _short_list(links: Sequence[Link]) -> list[str | Span]:
    """Return the links with commas between them. A long list is shortened, and ends with words such as "15 others"."""
    if len(links) <= MOST_NAMED:
        return with_commas(links)
    shown = links[: MOST_NAMED // 2]
    return [*with_commas(shown), _(", "), _("{n} others", n=f"{len(links) - len(shown):,}")]


def _notes(found: Found, analysis: Analysis) -> list[Paragraph]:
    """Return a paragraph for each kind of flag that is only a note, with its advice and its items."""
    by_advice: dict[tuple[str, str], list[Link]] = {}
    for link, (flag, _symptoms) in found:
        by_advice.setdefault((flag.title, flag.advice), []).append(link)
    notes = []
    for (title, advice), links in by_advice.items():
        items = _all_but(links, analysis) if _are_nearly_all(len(links), analysis) else _short_list(links)
        notes.append(Paragraph([Strong(title), " ", advice, "\n", *items], "note"))
    return notes


def _accepted(analysis: Analysis) -> list[Paragraph]:
    """Return a paragraph for each accepted flag and reason, with its items."""
    by_reason: dict[tuple[str, str], list[Link]] = {}
    for result in analysis.all_flagged:
        for flag in result.flags:
            if flag.accepted is not None:
                by_reason.setdefault((flag.title, flag.accepted), []).append(item_link(result.item.id))
    return [
        Paragraph([*_short_list(links), " ", Strong(title), " ", reason], "note")
        for (title, reason), links in by_reason.items()
    ]
