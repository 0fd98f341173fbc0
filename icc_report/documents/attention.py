"""The items that need attention, worst first."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from icc_report.core.blocks import Block, Cell, Link, Listing, Paragraph, Span, Strong, Table, Topic
from icc_report.core.hooks import Flag
from icc_report.core.results import Analysis
from icc_report.documents.cards import item_link
from icc_report.support.language import _

NEARLY_ALL = 0.8
FEWEST_TO_SHARE = 5


class Flagged(NamedTuple):
    link: Link
    flags: list[Flag]


class FlagKind(NamedTuple):
    example: Flag
    links: list[Link]


@dataclass(frozen=True)
class ReviewList(Listing):
    entries: Sequence[Flagged]
    work = 0.25

    def plain(self) -> list[Block]:
        rows: list[list[Cell]] = []
        for link, flags in self.entries:
            for flag in flags:
                rows.append([link if flag is flags[0] else "", [Strong(flag.title), " ", flag.text], flag.advice])
        return [Table([_("Item"), _("Why"), _("What to do")], rows, text_columns=3)]


def attention(analysis: Analysis) -> list[Block]:
    kinds = _by_kind(analysis)
    enough = max(FEWEST_TO_SHARE, NEARLY_ALL * len(analysis.everything))
    shared = {key: kind for key, kind in kinds.items() if len(kind.links) >= enough}
    blocks: list[Block] = [_shared(kind, len(analysis.everything)) for kind in shared.values()]
    review = []
    for result in analysis.all_flagged:
        flags = [flag for flag in result.open_flags if flag.level == "review" and (flag.code, flag.level) not in shared]
        if flags:
            review.append(Flagged(item_link(result.item.id), flags))
    if review:
        blocks.append(ReviewList(review))
    if notes := [_note(kind) for key, kind in kinds.items() if kind.example.level == "note" and key not in shared]:
        blocks.append(Topic(_("Notes"), notes))
    if accepted := _accepted(analysis):
        blocks.append(Topic(_("Accepted flags"), accepted))
    return blocks


def _by_kind(analysis: Analysis) -> dict[tuple[str, str], FlagKind]:
    """By code and level, as a flag's level may differ by item."""
    kinds: dict[tuple[str, str], FlagKind] = {}
    for result in analysis.all_flagged:
        for flag in result.open_flags:
            kinds.setdefault((flag.code, flag.level), FlagKind(flag, [])).links.append(item_link(result.item.id))
    return kinds


def _shared(kind: FlagKind, total: int) -> Paragraph:
    text = _(
        "{count} of the {total} items are flagged “{title}”. When nearly all items share a flag, look first at "
        "the whole bank: its scaling constant, population and direction of scoring.",
        count=f"{len(kind.links):,}",
        total=f"{total:,}",
        title=kind.example.title,
    )
    return Paragraph(text, "alert")


def _note(kind: FlagKind) -> Paragraph:
    text: list[str | Span] = [Strong(kind.example.title), " ", kind.example.advice, "\n"]
    for link in kind.links:
        text += [link, _(", ")]
    return Paragraph(text[:-1], "note")


def _accepted(analysis: Analysis) -> list[Paragraph]:
    return [
        Paragraph([item_link(result.item.id), " ", Strong(flag.title), " ", flag.accepted], "note")
        for result in analysis.all_flagged
        for flag in result.flags
        if flag.accepted is not None
    ]
