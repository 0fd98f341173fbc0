"""Read a file or table of responses into `ResponseData`: import it, choose its items, and mark them."""

import logging
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from icc_report.core.bank import Bank
from icc_report.core.items import Item
from icc_report.core.keys import normalize_answer
from icc_report.core.plugins.hooks import Model
from icc_report.core.plugins.registry import Registry, as_registry
from icc_report.core.responses.data import CODES_NOT_GIVEN, DataRecord, ResponseData
from icc_report.core.responses.exports import Export
from icc_report.core.responses.layout import Layout
from icc_report.core.responses.options import Responses, ResponseTable
from icc_report.core.responses.source import ResponseSource
from icc_report.responses.columns import anchors
from icc_report.responses.columns.items import as_a_bank, items_of, items_with_anchors, keyed_columns, known_items
from icc_report.responses.importing import import_answers
from icc_report.responses.key_file import is_its_own_key, read_key_files, refuse_an_unusable_key, with_keys_in_order
from icc_report.responses.layouts.find import import_questions
from icc_report.responses.layouts.reordering import ask_for_the_order
from icc_report.responses.layouts.versions import Versions, refuse_one_key_for_all
from icc_report.responses.marking.context import ChosenItem, MarkingContext
from icc_report.responses.marking.cut_scores import (
    ask_about_deleted_items,
    ask_about_other_items,
    calibrated_key,
    given_cuts,
)
from icc_report.responses.marking.forms import forms_taken, with_blanks_by_form
from icc_report.responses.marking.mark_items import RESCORED, mark_items, seems_a_survey
from icc_report.responses.marking.rules import changes_marks, marks_differ
from icc_report.responses.marking.total_questions import ask_about_weights, ask_about_zeros, ask_for_full_marks
from icc_report.responses.people.person_columns import source_table
from icc_report.responses.people.roster import with_unmarked_people
from icc_report.responses.saved_options import inferred_rules, options_to_save, with_saved_options
from icc_report.responses.values import may_be_quoted
from icc_report.support import limits
from icc_report.support.errors import IccReportError, quoted, some
from icc_report.support.language import rounded
from icc_report.support.questions import QuestionError
from icc_report.support.tables.cells import Cells
from icc_report.support.tables.read import Row

AnyResponses = ResponseTable | Responses | ResponseSource | ResponseData  # what the public functions take
ANY_HIGHEST_SCORE = limits.CATEGORIES - 1  # the highest score of a model that takes any number of categories

log = logging.getLogger(__name__)


def read_responses(
    responses: AnyResponses,
    bank: Bank | None = None,
    *,
    model: str | Sequence[str] = (),
    anchor: Bank | None = None,
    plugins: Registry | Iterable[object] = (),
) -> ResponseData:
    """Read and mark responses once, so that `calibrate` and `analyze` can both use the result.

    With `bank`, the columns are matched to the bank's items. Otherwise the responses are read for a calibration with
    the models that `model` names. With `anchor`, the items that are in the anchor bank are read by that bank's rules,
    and the other items are read as for a calibration.
    """
    if isinstance(responses, ResponseData):
        return responses
    source = as_source(responses)
    if bank and anchor:
        source.refuse(
            "Both a bank and anchors were given. Pass only one of the two: a bank to use its parameters as they are, "
            "or anchors to calibrate a new bank."
        )
    earlier = bank or anchor
    reader = _ResponseReader(bank, model, anchor, earlier.registry if earlier else as_registry(plugins))
    source = source.with_options(with_saved_options(source, earlier))
    data = reader.read(source)
    log.info("%s", "\n  ".join(describe_record(data.record)))
    return replace(data, before=reader.before_the_regrade(source, data))


class Inspection(NamedTuple):
    """What the `inspect` command shows about a file of responses.

    If `error` is set, the other fields describe as much as could be read with the present options.
    """

    head: list[Row]
    header_line: int
    layout: Layout | None
    said: list[str]  # the lines of the summary
    error: IccReportError | None


def inspect_responses(
    source: ResponseSource, bank: Bank | None, model: Sequence[str], registry: Registry
) -> Inspection:
    """Read a file as far as possible, and return what was found together with any error or question."""
    reader, source = _ResponseReader(bank, model, None, registry), source.with_options(with_saved_options(source, bank))
    data, layout, error = None, None, None
    try:
        data = reader.read(source)
    except IccReportError as found:
        error = found
        with suppress(IccReportError):
            layout = import_questions(_trial_source(source), registry, Versions())[1]
            data = reader.read_once(_trial_source(source))
    if data is None:
        return Inspection(source.head, source.header_line, layout, [], error)
    lines = [*describe_record(data.record), f"Items: {some(data.items, 20)}.", f"That gives {summarize_result(data)}."]
    if data.record.total is None:
        lines.append("The items were not checked against a total in the file.")
    return Inspection(source.head, source.header_line, data.layout, lines, error)


def _trial_source(source: ResponseSource, words: Sequence[str] = ()) -> ResponseSource:
    """Return a new source for the same file, which can be read to the end even if there are questions for the user.

    `words` are extra command-line arguments, such as ["--blank", "wrong"]. This is used to preview their result.
    """
    trial = source.with_options(source.options.with_arguments(words))
    trial.is_trial = True
    return trial


def summarize_result(data: ResponseData) -> str:
    """Return a phrase with the number of people, the number of items, the mean total and any answers not given."""
    totals = sum(data.items[item.id].marks(not_given=0) for item in data.content.everything if item.counts)
    mean = np.sum(totals) / data.record.people
    text = f"{data.record.people:,} people and {data.record.items:,} items, with a mean total of {rounded(mean):,.2f}"
    not_given = sum(np.count_nonzero(~each.given) for each in data.items.values())
    return f"{text}. Answers that count as not given: {not_given:,}" if not_given else text


class _ResponseReader(NamedTuple):
    """The settings for reading one file, which may be read several times with different options."""

    bank: Bank | None
    model: str | Sequence[str]
    anchor: Bank | None
    registry: Registry

    def read(self, source: ResponseSource) -> ResponseData:
        """Return the marked responses, or raise QuestionError if the file is ambiguous.

        The error shows what each possible meaning would give. To find that, the file is read again for each meaning.
        """
        try:
            return self.read_once(source)
        except QuestionError as error:
            raise error.with_results(partial(self.result_with, source)) from None

    def result_with(self, source: ResponseSource, words: Sequence[str]) -> str:
        """Read the file with the extra command-line arguments `words`, and return a short summary of the result."""
        return summarize_result(self.read_once(_trial_source(source, words)))

    def read_once(self, source: ResponseSource) -> ResponseData:
        """Return the marked responses, or raise QuestionError without the result of each possible meaning."""
        return _read(source, *self)

    def before_the_regrade(self, source: ResponseSource, data: ResponseData) -> ResponseData | None:
        """Return the responses marked without the last --key file, so that the effect of that file can be shown.

        A regrade is a --key file that changes marks which the responses, a bank or an earlier key already give. Return
        None if there is no regrade, if the responses cannot be marked without that file, or if it changes nothing.
        """
        keys = source.options.keys
        is_a_regrade = self.bank or len(keys) > 1 or data.record.noted(RESCORED).count
        if self.anchor or not keys or not (is_a_regrade or any(map(changes_marks, data.content.everything))):
            return None
        earlier = source.with_options(replace(source.options, key=keys[:-1]))
        earlier.key_columns = source.key_columns
        try:
            order_before = read_key_files(earlier, self.registry).versions.order
            order_now = read_key_files(_trial_source(source), self.registry).versions.order
            if order_before != order_now:
                return None  # marks that ignore the versions' order are meaningless, so this is not a regrade
            before = self.read_once(earlier)
        except IccReportError:
            return None
        return before if marks_differ(before, data) else None


def _read(
    source: ResponseSource, bank: Bank | None, model: str | Sequence[str], anchor: Bank | None, registry: Registry
) -> ResponseData:
    """Run every step of reading once, with the options that `source` holds."""
    options, earlier = source.options, bank or anchor
    key, versions, in_order = read_key_files(source, registry)
    old_items = anchor.everything if anchor else ()
    known = known_items(source, bank, key)
    imported = import_answers(source, registry, known, old_items, versions, only_known=bank is not None)
    export, selection = imported.export, imported.selection
    if earlier and earlier.responses.get("reordered") and not versions.order:
        ask_for_the_order(source, source_table(source, export)[0], imported.layout)
    keyed = keyed_columns(source, selection, bank, key)
    refuse_one_key_for_all(source, [selection.columns[i] for i in sorted(keyed)])

    if anchor:
        anchors.refuse_a_population(source, key)
        items = items_with_anchors(source, selection, anchor)
    else:
        items = items_of(source, selection, keyed, registry)
    if in_order:
        items = with_keys_in_order(source, items, in_order)

    rescored = earlier.responses.get("rescored", ()) if earlier and not is_its_own_key(source) else ()
    context = MarkingContext(
        source,
        export,
        has_bank=bank is not None,
        model_highest_score=_highest_score_to_estimate(model, items, registry),
        has_a_total=selection.check is not None,
        matches_total=bool(selection.check and selection.check.is_met),
        stated_keys={*rescored, *(items[i].id for i in keyed)},
        lowest=(bank.responses.get("lowest") if bank else None) if options.lowest is None else options.lowest,
    )
    chosen = [
        ChosenItem(column, item, _highest_score(item, registry))
        for column, item in zip(export.columns, items, strict=True)
    ]
    with_forms = next((each for each in (bank, key) if each and each.forms), None)
    forms = None
    if with_forms:
        forms = forms_taken(context, chosen, with_forms, _version_cells(source, export, imported.layout))
    chosen = [with_blanks_by_form(context, each, with_forms, forms) for each in chosen]
    marked, is_survey = mark_items(context, chosen, seems_a_survey(export, items, earlier, key))
    if key and not bank:
        refuse_an_unusable_key(source, key, any(each.choices is not None for _, each in marked))
    private_codes = [*_note_missing_codes(source, export), *imported.group_only_codes]
    if imported.layout.zero_may_be_unmarked:
        ask_about_zeros(context, chosen)
        private_codes.append("0")  # --valid 0 holds only for this file, so a bank must not keep it

    kind = options.kind or ("survey" if is_survey else None)
    content = as_a_bank(bank or key, [item for item, _ in marked], kind, registry)
    if anchor:
        content = anchors.with_old_bank_settings(content, anchor, options.kind)
    has_marks = any(column.marks is not None for column in export.columns)
    remembered = inferred_rules(source, marked, has_marks) | options_to_save(options, private_codes)
    if versions.order:
        remembered["reordered"] = True
    content = replace(content, title=content.title or export.title, responses=remembered)
    content = replace(content, forms=with_forms.forms if with_forms else {})
    calibrated = calibrated_key(source, registry)
    cuts = given_cuts(source, content, key, calibrated, bank, anchor)
    responses = {item.id: each for item, each in marked}
    ask_about_weights(source, selection, chosen, responses, is_survey)
    ask_for_full_marks(source, chosen, responses, content, cuts, is_from_a_tool=imported.layout.marked)
    ask_about_deleted_items(source, earlier or calibrated, cuts)
    if old_rules := bank or (None if anchor else calibrated):
        ask_about_other_items(source, old_rules, known, forms, cuts, selection.item_like_ids)
    source.raise_questions()
    people = int(np.any([each.given for _, each in marked], axis=0).sum())
    file = source.path.name if source.path else ""
    return ResponseData(
        responses,
        content,
        DataRecord(export.kind, file, people, len(marked), source.notes, selection.check),
        with_unmarked_people(imported.roster, export, marked),
        options.files,
        imported.groupings,
        imported.layout,
        blank=context.blank,
        forms=forms,
        cut_scores=cuts,
        calibrated_key=None if earlier else calibrated,
        questions=tuple(source.marking_questions),
    )


def _version_cells(source: ResponseSource, export: Export, layout: Layout) -> Cells | None:
    """Return each person's cell in the column of test versions, or None if there is no such column."""
    table, rows = source_table(source, export)
    return table[layout.version].take(rows) if layout.version is not None and table.columns else None


def as_source(responses: ResponseTable | Responses | ResponseSource) -> ResponseSource:
    """Return the responses as a `ResponseSource`, wrapping a path, a table or a `Responses` if necessary."""
    if isinstance(responses, ResponseSource):
        return responses
    return ResponseSource(responses if isinstance(responses, Responses) else Responses(responses))


def named_models(names: str | Sequence[str], registry: Registry) -> list[Model]:
    """Return the registered model for each of one or several names."""
    return [registry.model(name) for name in ([names] if isinstance(names, str) else names)]


def highest_score_of(model: Model) -> int:
    """Return the highest score that a model allows, or the general limit if it takes any number of categories."""
    return ANY_HIGHEST_SCORE if any(parameter.per for parameter in model.parameters) else model.categories - 1


def describe_record(record: DataRecord) -> list[str]:
    """Return lines of English that describe how a file was read, for the terminal and a saved bank's comment."""
    lines = [f"{record.file or 'Responses'}: {record.kind}, with {record.people:,} people and {record.items:,} items."]
    for note in record.notes:
        names = some((name if len(name) < 40 else name[:37] + "..." for name in note.names), 12)
        lines.append(f"{note.what}: {note.count:,}" + (f" ({names})." if names else "."))
    if check := record.total:
        verb = "add" if check.is_met else "do not add"
        agreement = f"{check.people - check.differing:,} of {check.people:,} people agree"
        lines.append(f"The columns {verb} up to the file's total {quoted(check.column)}: {agreement}.")
    return lines


def _highest_score_to_estimate(names: str | Sequence[str], items: Sequence[Item], registry: Registry) -> int | None:
    """Return the highest score that any model to be estimated allows, or None if no model was named.

    Models that a key gives to single items count too.
    """
    named = named_models(names, registry)
    if not named:
        return None
    own = named_models([item.model for item in items if item.model and not item.parameters], registry)
    return max(highest_score_of(model) for model in [*named, *own])


def _highest_score(item: Item, registry: Registry) -> int | None:
    """Return the highest score of an item's model, or None if the item has no parameters."""
    categories = registry.categories_of(item)
    return categories - 1 if categories else None


def _note_missing_codes(source: ResponseSource, export: Export) -> list[str]:
    """Note for the report how often each --missing code occurs, and return the codes that must not be quoted.

    A text that occurs in only a few cells may be a remark about a person, so neither the report nor a saved bank may
    quote it.
    """
    private_codes = []
    for code in source.options.missing:
        count = 0
        for column in export.columns:
            count += sum(
                n for text, n in column.cells.counts.items() if normalize_answer(text) == normalize_answer(code)
            )
        if count and not may_be_quoted(code, count):
            private_codes.append(code)
        names = [] if code in private_codes else [code]
        source.note(CODES_NOT_GIVEN, count, names)
    return private_codes
