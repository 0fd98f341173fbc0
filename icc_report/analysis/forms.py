"""The sets of items that people really take: a bank's forms, and the booklets in its responses."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from icc_report.core.bank import Bank
from icc_report.core.responses.data import Note, ResponseData
from icc_report.irt.estimation.booklets import Booklets
from icc_report.responses.marking.forms import forms_holding
from icc_report.support.language import N_
from icc_report.support.tables.cells import Mask

MOST_BOOKLETS = 40
NO_BOOKLET = -1
FEWEST_PEOPLE, SMALLEST_SHARE = 10, 0.005  # who took a booklet whole
MOSTLY = 0.8  # of the people must fit some booklet, and have answered so much of it


class Form(NamedTuple):
    ids: frozenset[str]
    takers: Mask | None = None  # if anyone in the responses took it

    @property
    def people(self) -> int | None:
        """Return how many people took it, if any did."""
        return None if self.takers is None else int(self.takers.sum())


def forms_of(bank: Bank, data: ResponseData | None) -> dict[str, Form]:
    """Return the bank's forms and, unless people took those, the booklets in the responses.

    A booklet that is one of the bank's forms keeps that name.
    """
    takers = _declared_takers(data) if data else {}
    forms = {name: Form(frozenset(ids), takers.get(name)) for name, ids in bank.forms.items()}
    if any(form.people for form in forms.values()):
        return forms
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


def with_forms_found(bank: Bank, data: ResponseData) -> ResponseData:
    """Return the responses with each person's form, if a calibration has found forms since the file was read."""
    if data.forms is not None or not bank.forms:
        return data
    given = {item.id: data.items[item.id].given for item in data.content.everything if item.counts}
    return replace(data, forms=forms_holding(given, len(next(iter(data.items.values())).places), bank))


def takers_of(forms: Mapping[str, Form], data: ResponseData) -> dict[str, Mask]:
    """Return who took each form that anyone took. The name "" has those who took the whole of a bank that has forms."""
    takers = {name: form.takers for name, form in forms.items() if form.takers is not None}
    return takers | {name: people for name, people in _declared_takers(data).items() if not name}


def _declared_takers(data: ResponseData) -> dict[str, Mask]:
    if data.forms is None:
        return {}
    takers = {name: data.forms.places == at for at, name in enumerate(data.forms.names)}
    return {name: people for name, people in takers.items() if people.any()}


def in_no_form(bank: Bank, data: ResponseData) -> frozenset[str]:
    """Return the scored items that people answered, though they are in none of the forms that people took."""
    taken = _declared_takers(data)
    if not taken or not taken.keys() <= bank.forms.keys():
        return frozenset()
    listed = {each for name in taken for each in bank.forms[name]}
    scales = {item.scale for item in bank.everything if item.id in listed}
    others = [item for item in bank.everything if item.is_scored and item.scale in scales and item.id not in listed]
    return frozenset(item.id for item in others if item.id in data.items and data.items[item.id].given.any())


def as_counted(bank: Bank, data: ResponseData) -> Bank:
    """Return the bank with the items that are in nobody's form as pretest items, since that is how they count."""
    outside = in_no_form(bank, data)
    return bank.with_items(replace(item, status="pretest") for item in bank.everything if item.id in outside)


def who_took(form: Form, data: ResponseData) -> Mask | None:
    """Return a form's takers, or else those who were given most of it. If there are hardly any, it is a draft."""
    given = [responses.given for name, responses in data.items.items() if name in form.ids]
    for took in (form.takers, np.sum(given, axis=0) >= MOSTLY * len(form.ids)):
        if took is not None and np.count_nonzero(took) >= FEWEST_PEOPLE:
            return took
    return None


def part_of(data: ResponseData, ids: Collection[str], who: Mask) -> ResponseData:
    """Return the responses of some people to some items."""
    items = {name: responses.among(who) for name, responses in data.items.items() if name in ids}
    record = data.record
    if others := int(np.count_nonzero(~who)):
        note = Note(N_("People who did not take this form"), others, ())
        record = record._replace(people=len(who) - others, items=len(items), notes=(*record.notes, note))
    groupings = tuple(grouping.among(who) for grouping in data.groupings)
    roster, forms = replace(data.roster, is_unmarked=data.roster.is_unmarked[who]), data.forms and data.forms.among(who)
    return replace(data, items=items, record=record, roster=roster, groupings=groupings, forms=forms)


def _booklets(data: ResponseData) -> list[Form]:
    """Common patterns of items that are no part of a commoner one. Whoever ran out of time still took a booklet."""
    given = np.array([responses.given for responses in data.items.values()])
    if (given.all(axis=0) | data.roster.is_unmarked).mean() > MOSTLY:  # an answer that awaits its mark was given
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
