"""This module finds the sets of items that people take: a bank's forms, and the booklets in the responses.

A form is listed in the bank. A booklet is inferred from which items people were given.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from icc_report.core.bank import Bank
from icc_report.core.responses.data import Note, ResponseData
from icc_report.irt.estimation.booklets import Booklets
from icc_report.responses.marking.forms import infer_forms
from icc_report.support.language import N_
from icc_report.support.tables.cells import Mask

MOST_BOOKLETS = 40
NO_BOOKLET = -1
FEWEST_PEOPLE, SMALLEST_SHARE = 10, 0.005  # the least number and share of people who have exactly a booklet's items
MOSTLY = 0.8  # the share of people who must fit a booklet, and the share of its items that they must have


class Form(NamedTuple):
    """The ids of the items of a form or booklet, and who took it."""

    ids: frozenset[str]
    takers: Mask | None = None  # None if nobody in the responses took it

    @property
    def people(self) -> int | None:
        """The number of people who took the form, or None if nobody did."""
        return None if self.takers is None else int(self.takers.sum())


def forms_of(bank: Bank, data: ResponseData | None) -> dict[str, Form]:
    """Return the bank's forms by name. If nobody took any of them, add the booklets found in the responses.

    A booklet that has the same items as one of the bank's forms gets that form's name.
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
    """Return the booklets in which at least FEWEST_PEOPLE answered any of these items, and who took each."""
    answered = np.any([data.items[each].given for each in ids], axis=0)
    takers = {name: form.takers & answered for name, form in forms.items() if form.takers is not None}
    names = [name for name in takers if np.count_nonzero(takers[name]) >= FEWEST_PEOPLE]
    membership = np.full(len(answered), len(names), np.int8)
    for index, name in enumerate(names):
        membership[takers[name]] = index
    items = np.array([[each in forms[name].ids for each in ids] for name in names], bool)
    return Booklets(names, items, membership, int(answered.sum()))


def with_forms_found(bank: Bank, data: ResponseData) -> ResponseData:
    """Return the responses with each person's form inferred, if the bank has forms but `data` does not record them."""
    if data.forms is not None or not bank.forms:
        return data
    given = {item.id: data.items[item.id].given for item in data.content.everything if item.counts}
    return replace(data, forms=infer_forms(given, len(next(iter(data.items.values())).places), bank))


def takers_of(forms: Mapping[str, Form], data: ResponseData) -> dict[str, Mask]:
    """Return who took each form, for the forms that anyone took.

    The name "" stands for the people who took all the items of a bank that has forms.
    """
    takers = {name: form.takers for name, form in forms.items() if form.takers is not None}
    return takers | {name: people for name, people in _declared_takers(data).items() if not name}


def _declared_takers(data: ResponseData) -> dict[str, Mask]:
    """Return who took each of the bank's forms, as was determined when the responses were read."""
    if data.forms is None:
        return {}
    takers = {name: data.forms.places == index for index, name in enumerate(data.forms.names)}
    return {name: people for name, people in takers.items() if people.any()}


def in_no_form(bank: Bank, data: ResponseData) -> frozenset[str]:
    """Return the ids of the scored items that have answers, but are in none of the forms that people took."""
    taken = _declared_takers(data)
    if not taken or not taken.keys() <= bank.forms.keys():
        return frozenset()
    listed = {each for name in taken for each in bank.forms[name]}
    scales = {item.scale for item in bank.everything if item.id in listed}
    others = [item for item in bank.everything if item.is_scored and item.scale in scales and item.id not in listed]
    return frozenset(item.id for item in others if item.id in data.items and data.items[item.id].given.any())


def as_counted(bank: Bank, data: ResponseData) -> Bank:
    """Return the bank with the status `pretest` for the items in no form that was taken, so that no total has them."""
    outside = in_no_form(bank, data)
    return bank.with_items(replace(item, status="pretest") for item in bank.everything if item.id in outside)


def who_took(form: Form, data: ResponseData) -> Mask | None:
    """Return who took a form or, if too few are known to have taken it, who was given most of its items.

    Return None if that is still fewer than FEWEST_PEOPLE, as for a form that nobody has taken yet.
    """
    given = [responses.given for name, responses in data.items.items() if name in form.ids]
    for took in (form.takers, np.sum(given, axis=0) >= MOSTLY * len(form.ids)):
        if took is not None and np.count_nonzero(took) >= FEWEST_PEOPLE:
            return took
    return None


def part_of(data: ResponseData, ids: Collection[str], who: Mask) -> ResponseData:
    """Return the responses of only the people in `who` to only the items in `ids`."""
    items = {name: responses.among(who) for name, responses in data.items.items() if name in ids}
    record = data.record
    if others := int(np.count_nonzero(~who)):
        note = Note(N_("People who did not take this form"), others, ())
        record = record._replace(people=len(who) - others, items=len(items), notes=(*record.notes, note))
    groupings = tuple(grouping.among(who) for grouping in data.groupings)
    roster = replace(data.roster, is_unmarked=data.roster.is_unmarked[who])
    forms = data.forms and data.forms.among(who)
    return replace(data, items=items, record=record, roster=roster, groupings=groupings, forms=forms)


def _booklets(data: ResponseData) -> list[Form]:
    """Return the booklets that the pattern of missing answers shows, or none if there is no clear design.

    A booklet is a set of items that many people were given. A set that lacks only a few items of a more frequent set is
    counted with the more frequent one. So a person who ran out of time still belongs to their booklet.
    """
    given = np.array([responses.given for responses in data.items.values()])
    # an answer that is not yet marked was still given
    if (given.all(axis=0) | data.roster.is_unmarked).mean() > MOSTLY:
        return []
    packed = np.ascontiguousarray(np.packbits(given, axis=0).T)
    as_bytes = packed.view(f"V{packed.shape[1]}")[:, 0]
    _, first, pattern_of, counts = np.unique(as_bytes, return_index=True, return_inverse=True, return_counts=True)
    patterns, sizes = packed[first], given[:, first].sum(axis=0)
    booklet = np.full(len(patterns), NO_BOOKLET)  # for each pattern, the index of the pattern that is its booklet
    for index in np.argsort(-counts, kind="stable"):
        if counts[index] < max(FEWEST_PEOPLE, SMALLEST_SHARE * len(packed)):
            break
        if booklet[index] == NO_BOOKLET:
            fits = ~(patterns & ~patterns[index]).any(axis=1) & (sizes >= MOSTLY * sizes[index])
            booklet[fits & (booklet == NO_BOOKLET)] = index
    has_booklet = booklet != NO_BOOKLET
    found = np.unique(booklet[has_booklet])
    if not 2 <= len(found) <= MOST_BOOKLETS or counts[has_booklet].sum() < MOSTLY * len(packed):
        return []
    for index in found:  # a few answers outside a booklet do not remove a person from it
        shared = np.bitwise_count(patterns & patterns[index]).sum(axis=1)
        fits = shared >= MOSTLY * np.maximum(sizes, sizes[index])
        booklet[fits & (booklet == NO_BOOKLET)] = index
    ids = np.array(list(data.items), object)
    in_order = sorted(found, key=lambda index: np.flatnonzero(given[:, first[index]]).tolist())
    return [Form(frozenset(ids[given[:, first[index]]]), (booklet == index)[pattern_of]) for index in in_order]
