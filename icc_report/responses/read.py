"""From a file or a table to ResponseData: import it, choose its items, and score them."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from icc_report.core.exports import Export
from icc_report.core.hooks import Model
from icc_report.core.items import Bank, Item
from icc_report.core.keys import normalize_answer
from icc_report.core.registry import Registry, as_registry
from icc_report.core.response_data import DataRecord, ResponseData
from icc_report.core.response_options import Responses, ResponseTable
from icc_report.core.response_source import ResponseSource
from icc_report.responses import anchors
from icc_report.responses.importing import import_answers
from icc_report.responses.items import as_a_bank, items_of, items_with_anchors, known_items
from icc_report.responses.key import named_key, refuse_an_idle_key
from icc_report.responses.memory import recalled, to_remember
from icc_report.responses.reading import Chosen, Reading
from icc_report.responses.scoring import score, seems_a_survey
from icc_report.responses.values import is_nameable
from icc_report.support import limits
from icc_report.support.errors import some
from icc_report.support.language import N_

AnyResponses = ResponseTable | Responses | ResponseSource | ResponseData  # what the public functions take
ANY_TOP = limits.CATEGORIES - 1  # of a model that takes any number of scores

log = logging.getLogger(__name__)


def read_responses(
    responses: AnyResponses,
    bank: Bank | None = None,
    *,
    model: str | Sequence[str] = (),
    anchor: Bank | None = None,
    plugins: Registry | Iterable[object] = (),
) -> ResponseData:
    """Read and score responses once, for `calibrate` and `analyze`: to a bank's items, or for the models named.

    With `anchor`, the items of that bank are read as they would be against it, and the others as for a calibration.
    """
    if isinstance(responses, ResponseData):
        return responses
    source = as_source(responses)
    if bank and anchor:
        source.refuse("Responses are read against a bank, or with anchors for a new one. Pass only one of the two.")
    earlier = bank or anchor
    registry = earlier.registry if earlier else as_registry(plugins)
    source.options = options = recalled(source.options, earlier)
    key = named_key(source, registry)
    old = anchor.everything if anchor else ()
    imported = import_answers(source, registry, known_items(source, bank, key), old, only_known=bank is not None)
    export, selection = imported.export, imported.selection

    if anchor:
        anchors.refuse_a_population(source, key)
        items = items_with_anchors(source, selection, anchor)
    else:
        items = items_of(source, selection, registry)

    reading = Reading(source, export, bank is not None, _top_to_estimate(model, items, registry), selection.has_a_total)
    chosen = [Chosen(column, item, _top(item, registry)) for column, item in zip(export.columns, items, strict=True)]
    scored, is_survey = score(reading, chosen, seems_a_survey(export, items, earlier, key))
    if key and not bank:
        refuse_an_idle_key(source, key, any(each.choices is not None for _, each in scored))
    secret_codes = [*_note_missing_codes(source, export), *imported.codes_of_groups]

    kind = options.kind or ("survey" if is_survey else None)
    content = as_a_bank(bank or key, [item for item, _ in scored], kind, registry)
    if anchor:
        content = anchors.with_settings(content, anchor, options.kind)
    content = replace(content, title=content.title or export.title, responses=to_remember(options, secret_codes))
    people = int(np.any([each.given for _, each in scored], axis=0).sum())
    record = DataRecord(export.kind, source.path.name if source.path else "", people, len(scored), source.notes)
    log.info("%s", "\n  ".join(describe(record)))
    by_id = {item.id: each for item, each in scored}
    return ResponseData(by_id, content, record, imported.roster, options.files, imported.groupings)


def as_source(responses: ResponseTable | Responses | ResponseSource) -> ResponseSource:
    if isinstance(responses, ResponseSource):
        return responses
    return ResponseSource(responses if isinstance(responses, Responses) else Responses(responses))


def named_models(names: str | Sequence[str], registry: Registry) -> list[Model]:
    return [registry.model(name) for name in ([names] if isinstance(names, str) else names)]


def top_of(model: Model) -> int:
    return ANY_TOP if any(parameter.per for parameter in model.parameters) else model.categories - 1


def describe(record: DataRecord) -> list[str]:
    """In English, for the terminal and a bank's comment."""
    said = [f"{record.file or 'Responses'}: {record.kind}, with {record.people:,} people and {record.items:,} items."]
    for note in record.notes:
        names = some((name if len(name) < 40 else name[:37] + "..." for name in note.names), 12)
        said.append(f"{note.what}: {note.count:,}" + (f" ({names})." if names else "."))
    return said


def _top_to_estimate(names: str | Sequence[str], items: Sequence[Item], registry: Registry) -> int | None:
    """The highest category that the models named, and those that a key gives its items, allow."""
    named = named_models(names, registry)
    if not named:
        return None
    own = named_models([item.model for item in items if item.model and not item.parameters], registry)
    return max(top_of(model) for model in [*named, *own])


def _top(item: Item, registry: Registry) -> int | None:
    return max(registry.models[item.model].category_counts(item.parameters)) - 1 if item.parameters else None


def _note_missing_codes(source: ResponseSource, export: Export) -> list[str]:
    """Gives those that are not to be named: a remark in a cell or two may be about a person."""
    unnamed = []
    for code in source.options.missing:
        cells = (column.cells.counts for column in export.columns)
        count = sum(
            n for counts in cells for text, n in counts.items() if normalize_answer(text) == normalize_answer(code)
        )
        if count and not is_nameable(code, count):
            unnamed.append(code)
        names = [] if code in unnamed else [code]
        source.note(N_("Answers with a code for no answer, counted as not given"), count, names)
    return unnamed
