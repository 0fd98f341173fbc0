"""Which items of two banks, or of a bank and a file of answers, are the same item.

An id that a user chose is the identity. An id that may be only a position is not: where both items have a stem, the
wording decides.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from typing import NamedTuple

from icc_report.core.items import Item
from icc_report.core.wording import Wording

NEW = "_new"
POSITION = re.compile(rf"(Q[1-9]\d{{0,3}}[a-z]?(_\d+)?|[1-9]\d{{0,2}})({NEW})*|")  # the ids that we make, or none
MOST_WITH_A_PHRASE = 20  # items. A commoner phrase does not help to find one, and would take quadratic time
MOST_COMPARED = 4  # items, with each one that may be an edit


class Match(NamedTuple):
    """One item, as an older and a newer bank have it. Its ids may differ."""

    old: Item
    new: Item
    edited: tuple[str, ...]  # of stem, options and key: those that both banks state, and that differ


def match_items(old: Sequence[Item], new: Sequence[Item]) -> dict[str, Match]:
    """Return the items that both lists have, by their ids in `new` and in its order."""
    places = {item.id: at for at, item in enumerate(old)}
    pairing = Pairing(old, new, {at: places[item.id] for at, item in enumerate(new) if item.id in places})
    return {
        new[at].id: Match(old[place], new[at], pairing.old[place].differences(pairing.new[at]))
        for at, place in sorted(pairing.pairs.items())
    }


def is_a_position(name: str) -> bool:
    """Return whether an id is like those that we make from a question's place, such as Q3."""
    return bool(POSITION.fullmatch(name))


def unused_id(name: str, taken: Collection[str]) -> str:
    """Return an id for a new item, whose own may be that of another item."""
    while name in taken:
        name += NEW
    return name


class Pairing:
    """The place in `old` of each item of `new` that is there. `namesakes` gives the same for their ids alone."""

    def __init__(self, old: Sequence[Item], new: Sequence[Item], namesakes: Mapping[int, int]) -> None:
        self.old, self.new = list(map(Wording, old)), list(map(Wording, new))
        self.namesakes = namesakes
        self.pairs: dict[int, int] = {}
        self._free = dict(enumerate(self.old))
        self._chosen = {at for at, item in enumerate(new) if not is_a_position(item.id)}

        for at, place in namesakes.items():
            if at in self._chosen and not is_a_position(old[place].id):
                self._pair(at, place)
        self._pair_by(lambda each: (each.stem, each.options, each.key))
        self._pair_by(lambda each: each.options and (each.stem, each.options))
        self._pair_by(lambda each: each.key and (each.stem, each.key))
        self._pair_by(lambda each: each.stem)
        self._pair_edits()
        # A position says nothing once the questions are known to have moved.
        self._have_moved = any(namesakes.get(at) != place for at, place in self.pairs.items())
        for at, place in self._free_namesakes():
            if _may_go_by_position(self.old[place], self.new[at]):
                self._pair(at, place)

    def conflicts(self) -> dict[int, int]:
        """Return the new items of which the id and the wording say different things, each with an old one in doubt."""
        old_stems, new_stems = ({each.stem for each in items} for items in (self.old, self.new))
        found = {}
        for at, place in self.pairs.items():  # a chosen id, with the very stem of another item
            before, now = self.old[place].stem, self.new[at].stem
            is_by_id = at in self._chosen and self.namesakes.get(at) == place
            if is_by_id and before and now and before != now and (now in old_stems or before in new_stems):
                found[at] = place
        free_stems = {each.stem: place for place, each in self._free.items() if each.stem}
        for at, each in self._unpaired().items():  # one of several that nothing tells apart
            if each.stem in free_stems and not each.differences(self.old[free_stems[each.stem]]):
                found[at] = free_stems[each.stem]
        for at, place in self._free_namesakes():  # in the same place, and either rewritten or replaced
            old, new = self.old[place], self.new[at]
            is_replaced = old.item.parameters and old.stem != new.stem and old.has_another_key(new)
            if not (self.pairs and is_replaced):
                found[at] = place
        return dict(sorted(found.items()))

    def _pair(self, at: int, place: int) -> None:
        self.pairs[at] = place
        del self._free[place]

    def _unpaired(self) -> dict[int, Wording]:
        return {at: each for at, each in enumerate(self.new) if at not in self.pairs}

    def _free_namesakes(self) -> list[tuple[int, int]]:
        named = () if self._have_moved else self.namesakes.items()
        return [(at, place) for at, place in named if at not in self.pairs and place in self._free]

    def _may_pair(self, at: int, place: int) -> bool:
        """Return whether both items are free, and neither two chosen ids nor their options tell them apart."""
        if at in self.pairs or place not in self._free:
            return False
        are_named_apart = at in self._chosen and not is_a_position(self.old[place].item.id)
        return not are_named_apart and not self.old[place].has_other_options(self.new[at])

    def _pair_by(self, content: Callable[[Wording], Hashable]) -> None:
        """Pair the items that have the same content, where no other item on either side has it."""
        if len(self.pairs) < min(len(self.old), len(self.new)):
            old, new = _unique(self.old, content), _unique(self.new, content)
            for each in old.keys() & new.keys():
                if self._may_pair(new[each], old[each]):
                    self._pair(new[each], old[each])

    def _pair_edits(self) -> None:
        """Pair each item with the one that it is a small edit of, if there is only one such pair for both."""
        unpaired = {at: each for at, each in self._unpaired().items() if each.stem}
        with_phrase: defaultdict[object, list[int]] = defaultdict(list)
        for place, each in self._free.items() if unpaired else ():
            for phrase in dict.fromkeys(each.phrases()) if each.stem else ():
                with_phrase[each.figures, phrase].append(place)
        edits = []
        for at, each in unpaired.items():
            lists = (with_phrase.get((each.figures, phrase), ()) for phrase in each.phrases())
            shared = Counter(place for places in lists if len(places) <= MOST_WITH_A_PHRASE for place in places)
            likely = [place for place, _ in shared.most_common(MOST_COMPARED) if self._may_pair(at, place)]
            edits += [(at, place) for place in likely if each.is_a_small_edit_of(self.old[place])]
        of_new, of_old = Counter(at for at, _ in edits), Counter(place for _, place in edits)
        for at, place in edits:
            if of_new[at] == of_old[place] == 1:
                self._pair(at, place)


def _unique(items: Sequence[Wording], content: Callable[[Wording], Hashable]) -> dict[Hashable, int]:
    """Return the place of each item with a stem, by its content, if that is not empty and no other item has it."""
    contents = [each.stem and content(each) for each in items]
    counts = Counter(contents)
    return {each: at for at, each in enumerate(contents) if each and counts[each] == 1}


def _may_go_by_position(old: Wording, new: Wording) -> bool:
    """Return whether the wording is missing or agrees, or the item has kept its parameters through an edit by hand."""
    if not (old.stem and new.stem) or (old.item.parameters and old.item.parameters == new.item.parameters):
        return True
    return old.stem == new.stem and not old.has_other_options(new)
