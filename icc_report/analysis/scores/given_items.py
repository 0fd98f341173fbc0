"""This module finds which items of one scale count for each person, and the person's marks on those items."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from icc_report.analysis.calibration.categories import categories_of
from icc_report.analysis.forms import with_forms_found
from icc_report.core.bank import Bank
from icc_report.core.grid import Array
from icc_report.core.items import Item
from icc_report.core.responses.data import NO_GROUP, NOT_GIVEN, Grouping, ResponseData, Scores
from icc_report.support.tables.cells import Mask


@dataclass(frozen=True, eq=False)
class GivenItems:
    """The items of one scale, with which of them each person was given and the person's marks on them.

    `items` has the scale's items that add to a total and that are in the responses. An item counts for a person only if
    it is in the form that the person took. Each array has shape (people,).
    """

    items: Sequence[Item]
    bank: Bank
    data: ResponseData

    @property
    def people(self) -> int:
        """The number of people."""
        return len(self.data.items[self.items[0].id].places)

    @cached_property
    def forms(self) -> Grouping:
        """Each person's form. If there are no forms, everyone has the form "", which is the whole scale."""
        return with_forms_found(self.bank, self.data).forms or Grouping("form", ("",), np.zeros(self.people, np.intp))

    @cached_property
    def ids_by_form(self) -> list[set[str]]:
        """The ids of each form's items. A last entry has all the ids, for people whose form is unknown."""
        every, forms = {item.id for item in self.items}, self.data.content.forms or self.bank.forms
        return [*(every.intersection(forms.get(name, every)) for name in self.forms.names), every]

    def _within_forms(self, item: Item, people: Mask) -> Mask:
        """Return the mask `people`, narrowed to those who took a form that has the item."""
        has_it = np.array([item.id in ids for ids in self.ids_by_form])
        return people if has_it.all() else people & has_it[self.forms.places]

    def given(self, item: Item) -> Mask:
        """Return a mask of the people who were given the item as part of their form, so that it counts for them.

        A credited item gives full marks to everyone. So it also counts for a person who left it blank but answered
        another item of the scale, unless the user has said that a blank means not given.
        """
        given = self.data.items[item.id].given
        if not item.is_scored and self.data.blank is None:
            given = given | self._has_answers
        return self._within_forms(item, given)

    @cached_property
    def _has_answers(self) -> Mask:
        """Whether each person answered any item of the scale."""
        return np.asarray(np.any([self.data.items[item.id].given for item in self.items], axis=0))

    @cached_property
    def answered(self) -> NDArray[np.int32]:
        """The number of items that count for each person."""
        count = np.zeros(self.people, np.int32)
        for item in self.items:
            count += self.given(item)
        return count

    @cached_property
    def length(self) -> NDArray[np.int32]:
        """The number of items in each person's form."""
        return np.array(list(map(len, self.ids_by_form)), np.int32)[self.forms.places]

    @property
    def has_gaps(self) -> Mask:
        """Whether some of the items in each person's form count for that person, but not all."""
        return (self.answered > 0) & (self.answered < self.length)

    @property
    def is_incomplete(self) -> Mask:
        """Whether each person has some answers, but was given under half of their form's items or has no known form."""
        return np.asarray((self.answered > 0) & ((2 * self.answered < self.length) | (self.forms.places == NO_GROUP)))

    def marks(self, item: Item) -> Array:
        """Return each person's mark on the item. It is 0 for a person for whom the item does not count."""
        responses = self.data.items[item.id]
        if not item.is_scored:
            return np.asarray(responses.maximum * self.given(item), float)
        marks = responses.marks(not_given=0)
        return marks if len(self.forms.names) == 1 else marks * self.given(item)

    def categories(self, item: Item) -> Scores:
        """Return each person's category on the item, or NOT_GIVEN if it was not given or is not in their form."""
        scores = categories_of(item, self.data.items[item.id])
        return scores if len(self.forms.names) == 1 else np.where(self.given(item), scores, np.int8(NOT_GIVEN))

    def sum_of(self, by_item: Mapping[str, float]) -> NDArray[Any]:
        """Return each person's sum of the values in `by_item`, over the items that count for that person."""
        sums = np.array([sum(by_item[name] for name in sorted(ids)) for ids in self.ids_by_form], float)
        sums = sums[self.forms.places]
        if len(with_gaps := np.flatnonzero(self.has_gaps)):
            sums[with_gaps] = sum(by_item[item.id] * self.given(item)[with_gaps] for item in self.items)
        return np.asarray(sums)
