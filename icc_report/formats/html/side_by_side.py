"""Decide which blocks stand side by side on a page."""

from collections.abc import Sequence

from icc_report.core.blocks import Block, Chart, Table

SMALL_TABLE = 8  # the most rows, and columns, that fit beside a half chart


def in_rows(blocks: Sequence[Block]) -> list[list[Block]]:
    """Group the blocks into rows. A half-width chart shares a row with the next half-width chart or small table."""
    rows: list[list[Block]] = []
    has_room = False
    for block in blocks:
        is_half = isinstance(block, Chart) and block.half
        is_small = isinstance(block, Table) and max(len(block.head), len(block.rows)) <= SMALL_TABLE
        if has_room and (is_half or is_small):
            rows[-1].append(block)
        else:
            rows.append([block])
        has_room = is_half and not has_room
    return rows
