"""Matching the items of two banks, or the items of a bank with the questions in a file of answers.

If a user chose the ids, items with the same id are the same item. An id such as Q3 may be only a position, which
changes when questions move. Items with such ids are matched by their wording, if both have a stem.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from typing import NamedTuple

from icc_report.core.items import Item
from icc_report.core.wording import Wording

NEW_SUFFIX = "_new"
POSITIONAL_ID = re.compile(rf"(Q[1-9]\d{{0,3}}[a-z]?(_\d+)?|[1-9]\d{{0,2}})({NEW_SUFFIX})*|")  # a generated id, or none
MOST_WITH_A_PHRASE = 20  # a phrase in more items does not help to find an edited item, and would take quadratic time
MOST_COMPARED = 4  # the number of old items that each unpaired new item is compared with


class Match(NamedTuple):
    """The old and the new version of one item. Their ids may differ."""

    old: Item
    new: Item
    edited: tuple[str, ...]  # which of stem, options and key differ, among those that both versions state


def match_items(old: Sequence[Item], new: Sequence[Item]) -> dict[str, Match]:
    """Return a `Match` for each item that is in both lists, by its id in `new` and in the order of `new`."""
    old_indices = {item.id: index for index, item in enumerate(old)}
    same_id = {index: old_indices[item.id] for index, item in enumerate(new) if item.id in old_indices}
    pairing = Pairing(old, new, same_id)
    matches = {}
    for new_index, old_index in sorted(pairing.pairs.items()):
        edited = pairing.old[old_index].differences(pairing.new[new_index])
        matches[new[new_index].id] = Match(old[old_index], new[new_index], edited)
    return matches


def is_positional_id(name: str) -> bool:
    """Return whether an id is empty or looks like one that is generated from a position, such as Q3."""
    return bool(POSITIONAL_ID.fullmatch(name))


def unused_id(name: str, taken: Collection[str]) -> str:
    """Return an id that is not in `taken`, by adding "_new" to `name` as often as needed."""
    while name in taken:
        name += NEW_SUFFIX
    return name


class Pairing:
    """The pairing of new items with old items.

    `pairs` maps the index of a new item to the index of the same item in `old`. `same_id` is the mapping that the ids
    alone would give.

    Items are paired first by ids that a user chose, then by identical wording, then as small edits of each other, and
    last by positional ids.
    """

    def __init__(self, old: Sequence[Item], new: Sequence[Item], same_id: Mapping[int, int]) -> None:
        self.old, self.new = list(map(Wording, old)), list(map(Wording, new))
        self.same_id = same_id
        self.pairs: dict[int, int] = {}
        self._unpaired_old = dict(enumerate(self.old))
        self._with_chosen_id = {new_index for new_index, item in enumerate(new) if not is_positional_id(item.id)}

        for new_index, old_index in same_id.items():
            if new_index in self._with_chosen_id and not is_positional_id(old[old_index].id):
                self._pair(new_index, old_index)
        self._pair_by(lambda each: (each.stem, each.options, each.key))
        self._pair_by(lambda each: each.options and (each.stem, each.options))
        self._pair_by(lambda each: each.key and (each.stem, each.key))
        self._pair_by(lambda each: each.stem)
        self._pair_edits()
        # Positional ids are of no use if some questions are known to have moved.
        self._have_moved = any(same_id.get(new_index) != old_index for new_index, old_index in self.pairs.items())
        for new_index, old_index in self._unpaired_with_same_id():
            if _may_pair_by_position(self.old[old_index], self.new[new_index]):
                self._pair(new_index, old_index)

    def conflicts(self) -> dict[int, int]:
        """Return the pairs that may or may not be the same item, as a mapping from new index to old index.

        In each pair, the ids and the wording suggest different pairings.
        """
        old_stems, new_stems = ({each.stem for each in items} for items in (self.old, self.new))
        found = {}
        # Two items have the same chosen id, but one of them has exactly the stem of a third item.
        for new_index, old_index in self.pairs.items():
            before, now = self.old[old_index].stem, self.new[new_index].stem
            is_by_id = new_index in self._with_chosen_id and self.same_id.get(new_index) == old_index
            if is_by_id and before and now and before != now and (now in old_stems or before in new_stems):
                found[new_index] = old_index
        unpaired_stems = {each.stem: old_index for old_index, each in self._unpaired_old.items() if each.stem}
        # Several items have the same wording, so none of them could be paired.
        for new_index, each in self._unpaired_new().items():
            if each.stem in unpaired_stems and not each.differences(self.old[unpaired_stems[each.stem]]):
                found[new_index] = unpaired_stems[each.stem]
        # Two items have the same position but different wording, so the item was either rewritten or replaced.
        for new_index, old_index in self._unpaired_with_same_id():
            old, new = self.old[old_index], self.new[new_index]
            is_replaced = old.item.parameters and old.stem != new.stem and old.has_another_key(new)
            if not (self.pairs and is_replaced):
                found[new_index] = old_index
        return dict(sorted(found.items()))

    def _pair(self, new_index: int, old_index: int) -> None:
        self.pairs[new_index] = old_index
        del self._unpaired_old[old_index]

    def _unpaired_new(self) -> dict[int, Wording]:
        return {new_index: each for new_index, each in enumerate(self.new) if new_index not in self.pairs}

    def _unpaired_with_same_id(self) -> list[tuple[int, int]]:
        """Return the (new, old) indices of unpaired items with equal ids, or none if any question changed position."""
        if self._have_moved:
            return []
        return [(new, old) for new, old in self.same_id.items() if new not in self.pairs and old in self._unpaired_old]

    def _may_pair(self, new_index: int, old_index: int) -> bool:
        """Return whether both items are unpaired, and neither user-chosen ids nor options show that they differ."""
        if new_index in self.pairs or old_index not in self._unpaired_old:
            return False
        old, new = self.old[old_index], self.new[new_index]
        have_different_chosen_ids = new_index in self._with_chosen_id and not is_positional_id(old.item.id)
        return not have_different_chosen_ids and not old.has_other_options(new)

    def _pair_by(self, content: Callable[[Wording], Hashable]) -> None:
        """Pair the items for which `content` gives the same value, if no other item in either list has that value."""
        if len(self.pairs) < min(len(self.old), len(self.new)):
            old, new = _indices_of_unique(self.old, content), _indices_of_unique(self.new, content)
            for each in old.keys() & new.keys():
                if self._may_pair(new[each], old[each]):
                    self._pair(new[each], old[each])

    def _pair_edits(self) -> None:
        """Pair each new item with the old item of which it is a small edit, if neither has another candidate."""
        unpaired = {new_index: each for new_index, each in self._unpaired_new().items() if each.stem}
        if not unpaired:
            return
        with_phrase = self._unpaired_old_by_phrase()
        edits = []
        for new_index, each in unpaired.items():
            lists = (with_phrase.get((each.numbers_and_signs, phrase), ()) for phrase in each.phrases())
            shared = Counter(index for indices in lists if len(indices) <= MOST_WITH_A_PHRASE for index in indices)
            likely = [index for index, _ in shared.most_common(MOST_COMPARED) if self._may_pair(new_index, index)]
            edits += [(new_index, old_index) for old_index in likely if each.is_small_edit_of(self.old[old_index])]
        of_new = Counter(new_index for new_index, _ in edits)
        of_old = Counter(old_index for _, old_index in edits)
        for new_index, old_index in edits:
            if of_new[new_index] == of_old[old_index] == 1:
                self._pair(new_index, old_index)

    def _unpaired_old_by_phrase(self) -> dict[object, list[int]]:
        """Return the indices of the unpaired old items, by (`numbers_and_signs`, phrase) for each of `phrases`."""
        indices: defaultdict[object, list[int]] = defaultdict(list)
        for index, wording in self._unpaired_old.items():
            if wording.stem:
                for phrase in dict.fromkeys(wording.phrases()):
                    indices[wording.numbers_and_signs, phrase].append(index)
        return indices


def _indices_of_unique(items: Sequence[Wording], content: Callable[[Wording], Hashable]) -> dict[Hashable, int]:
    """Return each item's index by its `content`, for the items with a stem whose content is unique and not empty."""
    contents = [each.stem and content(each) for each in items]
    counts = Counter(contents)
    return {each: index for index, each in enumerate(contents) if each and counts[each] == 1}


def _may_pair_by_position(old: Wording, new: Wording) -> bool:
    """Return whether two items at the same position may be taken as the same item.

    They may if either has no stem, if they have the same parameters (as after an edit by hand), or if their wording
    agrees.
    """
    if not (old.stem and new.stem) or (old.item.parameters and old.item.parameters == new.item.parameters):
        return True
    return old.stem == new.stem and not old.has_other_options(new)
