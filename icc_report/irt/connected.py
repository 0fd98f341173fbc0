"""This module finds the sets of items that are connected by shared people, or of booklets by shared items."""

from collections.abc import Iterable

import numpy as np

from icc_report.support.tables.cells import Mask


def connected_sets(masks: Iterable[Mask]) -> list[list[int]]:
    """Return the indices of the masks, grouped into sets that overlap directly or through other masks.

    These are the connected components of a graph. For example, if each mask says who answered one item, then no person
    answered items from two sets. A mask with no true value is in no set.
    """
    sets: dict[int, list[int]] = {}  # each key is the union of the members' masks, as the bits of an integer
    for index, mask in enumerate(masks):
        union, members = int.from_bytes(np.packbits(mask).tobytes()), [index]
        for other in [other for other in sets if other & union]:
            union |= other
            members += sets.pop(other)
        if union:
            sets[union] = members
    return sorted(map(sorted, sets.values()))
