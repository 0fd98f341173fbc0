"""The sets of items that people really take: a bank's forms, and the booklets in its responses."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from icc_report.core.items import Bank
from icc_report.core.response_data import ResponseData
from icc_report.irt.estimation.booklets import Booklets
from icc_report.support.cells import Mask

MOST_BOOKLETS = 40
NO_BOOKLET = -1
FEWEST_PEOPLE, SMALLEST_SHARE = 10, 0.005  # who took a booklet whole
MOSTLY = 0.8  # of the people must fit some booklet, and have answered so much of it


class Form(NamedTuple):
    ids: frozenset[str]
    takers: Mask | None = None  # if it is a booklet of the responses

    @property
    def people(self) -> int | None:
        """Return how many people took it, if it is a booklet of the responses."""
        return None if self.takers is None else int(self.takers.sum())


def forms_of(bank: Bank, data: ResponseData | None) -> dict[str, Form]:
    """A booklet that is one of the bank's forms keeps that name."""
    forms = {name: Form(frozenset(ids)) for name, ids in bank.forms.items()}
    names: Mapping[frozenset[str], str] = {form.ids: name for name, form in forms.items()}
    for number, booklet in enumerate(_booklets(data) if data else (), 1):
        name = names.get(booklet.ids, f"booklet-{number}")
        if booklet.ids in names or name not in forms:
            forms[name] = booklet
    return forms


def booklets_of(ids: Sequence[str], data: ResponseData, forms: Mapping[str, Form]) -> Booklets:
    """Return the booklets in which enough people answered any of these items, and who took each."""
    answered = np.any([data.items[each].given for each in ids], axis=0)
    takers = {name: form.takers & answered for name, form in forms.items() if form.takers is not None}
    names = [name for name in takers if np.count_nonzero(takers[name]) >= FEWEST_PEOPLE]
    places = np.full(len(answered), len(names), np.int8)
    for place, name in enumerate(names):
        places[takers[name]] = place
    items = np.array([[each in forms[name].ids for each in ids] for name in names], bool)
    return Booklets(names, items, places, int(answered.sum()))


def of_one_form(data: ResponseData, form: Form) -> ResponseData:
    """The form's items, and the people who were given most of them. If there are hardly any, it is a draft."""
    items = {name: responses for name, responses in data.items.items() if name in form.ids}
    took = np.sum([responses.given for responses in items.values()], axis=0) >= MOSTLY * len(form.ids)
    if np.count_nonzero(took) < FEWEST_PEOPLE:
        return data
    return replace(
        data,
        items={name: responses.among(took) for name, responses in items.items()},
        groupings=tuple(grouping.among(took) for grouping in data.groupings),
    )


def _booklets(data: ResponseData) -> list[Form]:
    """Common patterns of items that are no part of a commoner one. Whoever ran out of time still took a booklet."""
    given = np.array([responses.given for responses in data.items.values()])
    if given.all(axis=0).mean() > MOSTLY:
        return []
    packed = np.ascontiguousarray(np.packbits(given, axis=0).T)
    as_bytes = packed.view(f"V{packed.shape[1]}")[:, 0]
    _, first, pattern_of, counts = np.unique(as_bytes, return_index=True, return_inverse=True, return_counts=True)
    patterns, sizes = packed[first], given[:, first].sum(axis=0)
    booklet = np.full(len(patterns), NO_BOOKLET)  # for each pattern, the one that is its booklet
    for at in np.argsort(-counts, kind="stable"):
        if counts[at] < max(FEWEST_PEOPLE, SMALLEST_SHARE * len(packed)):
            break
        if booklet[at] == NO_BOOKLET:
            fits = ~(patterns & ~patterns[at]).any(axis=1) & (sizes >= MOSTLY * sizes[at])
            booklet[fits & (booklet == NO_BOOKLET)] = at
    is_placed = booklet != NO_BOOKLET
    found = np.unique(booklet[is_placed])
    if not 2 <= len(found) <= MOST_BOOKLETS or counts[is_placed].sum() < MOSTLY * len(packed):
        return []
    for at in found:  # a stray answer outside a booklet leaves its taker with it
        shared = np.bitwise_count(patterns & patterns[at]).sum(axis=1)
        fits = shared >= MOSTLY * np.maximum(sizes, sizes[at])
        booklet[fits & (booklet == NO_BOOKLET)] = at
    ids = np.array(list(data.items), object)
    in_order = sorted(found, key=lambda at: np.flatnonzero(given[:, first[at]]).tolist())
    return [Form(frozenset(ids[given[:, first[at]]]), (booklet == at)[pattern_of]) for at in in_order]
