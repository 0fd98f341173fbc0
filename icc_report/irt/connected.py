"""Which items, or which booklets, are connected by what they share."""

from collections.abc import Iterable

import numpy as np

from icc_report.support.tables.cells import Mask


def connected_sets(masks: Iterable[Mask]) -> list[list[int]]:
    """Return the places of the masks, in sets whose members overlap, directly or through other members.

    With a mask of people for each item, no person answered items of two sets. An empty mask is in no set.
    """
    sets: dict[int, list[int]] = {}  # by the union of their masks, as the bits of an integer
    for place, mask in enumerate(masks):
        union, members = int.from_bytes(np.packbits(mask).tobytes()), [place]
        for other in [other for other in sets if other & union]:
            union |= other
            members += sets.pop(other)
        if union:
            sets[union] = members
    return sorted(map(sorted, sets.values()))
