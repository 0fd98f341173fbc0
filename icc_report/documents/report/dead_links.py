"""Remove the links to items that have no card, in a report with fewer cards than items."""

from collections.abc import Container
from dataclasses import replace
from typing import Any

from icc_report.core.blocks import Block, Link, Paragraph, Span, Table, Topic
from icc_report.documents.report.attention import ReviewList
from icc_report.documents.report.decisions import DecisionList


def without_links(block: Block, anchors: Container[str]) -> Block:
    """Return the block, with plain text in place of each link whose target is in `anchors`."""

    def unlinked(content: Any) -> Any:
        if isinstance(content, Link) and content.anchor in anchors:
            return Span(content.text)
        return list(map(unlinked, content)) if isinstance(content, list | tuple) else content

    if isinstance(block, Topic):
        return replace(block, blocks=[without_links(inner, anchors) for inner in block.blocks])
    if isinstance(block, Paragraph):
        return replace(block, text=unlinked(block.text))
    if isinstance(block, Table):
        return replace(block, rows=unlinked(block.rows))
    if isinstance(block, ReviewList):
        return replace(block, entries=[entry._replace(links=unlinked(entry.links)) for entry in block.entries])
    if isinstance(block, DecisionList):
        return replace(block, entries=[entry._replace(item=unlinked(entry.item)) for entry in block.entries])
    return block
