"""From a file or a table to ResponseData: import it, choose its items, and score them."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from icc_report.bank.read import read_content
from icc_report.bank.tree import Node
from icc_report.core.exports import Export, ItemColumn
from icc_report.core.hooks import ContractError, Model
from icc_report.core.items import Bank, Item, Scale
from icc_report.core.registry import Registry, as_registry
from icc_report.core.response_data import OTHER_KEYS, DataRecord, ResponseData
from icc_report.core.response_options import Responses
from icc_report.core.response_source import ResponseSource
from icc_report.responses import anchors
from icc_report.responses.background import find_background
from icc_report.responses.groups import codes_of_groups_alone, groupings
from icc_report.responses.key import has_another_key, load_key
from icc_report.responses.memory import recalled, to_remember
from icc_report.responses.reading import Chosen, Reading
from icc_report.responses.roster import roster
from icc_report.responses.scoring import score
from icc_report.responses.selection import Selection, choose_items, matching
from icc_report.responses.values import is_nameable, plain
from icc_report.support import limits
from icc_report.support.cells import ABSENT, Mask
from icc_report.support.errors import some
from icc_report.support.files import YAML_SUFFIXES, same_files
from icc_report.support.foreign import naming_the_kind
from icc_report.support.language import N_
from icc_report.support.tables import MISSING
from icc_report.support.text import to_number

ANY_TOP = limits.CATEGORIES - 1  # of a model that takes any number of scores

log = logging.getLogger(__name__)


def read_responses(
    responses: Any,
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
    key = _key(source, registry)
    known = _known_items(source, bank, key)
    old = [*anchor.items, *anchor.unestimated] if anchor else []
    source.known = [item.id for item in known or old]
    with naming_the_kind(source.path, wants_responses=True):
        export = _import(source, registry)
        every, person = [*known, *old], [options.person] if options.person else []
        group_columns = find_background(source, export, every, "--group", options.group)
        id_column = find_background(source, export, every, "--person", person)
        selection = choose_items(source, export, known, old, [*group_columns, *id_column], only_known=bank is not None)
    answered = _who_answered(source, replace(export, columns=selection.columns))
    taken = {column.header for column in (*selection.columns, *(each.column for each in group_columns))}
    everyone = roster(source, export, answered, next(iter(id_column), None), taken)
    groups = groupings(source, group_columns, answered)
    export = _among(replace(export, columns=selection.columns), answered)
    if anchor:
        anchors.refuse_a_population(source, key)
        items = _with_anchors(source, export, selection, anchor)
    else:
        items = _with_the_files_keys(source, export, _items(source, export, selection.known, registry))
    own_models = [item.model for item in items if item.model and not item.parameters]
    named = named_models(model, registry)
    tops = [top_of(each) for each in [*named, *named_models(own_models, registry)]] if named else []
    reading = Reading(source, export, bank is not None, max(tops, default=None), selection.has_a_total)
    chosen = [Chosen(column, item, _top(item, registry)) for column, item in zip(export.columns, items, strict=True)]
    base = bank or key
    scored, is_survey = score(reading, chosen, _is_survey(export, items, earlier or key, earlier is not None))
    if key and not bank:
        _refuse_an_idle_key(source, key, [each.choices is not None for _, each in scored])
    unnamed = _note_missing_codes(source, export)
    unnamed += codes_of_groups_alone([*options.missing, *options.valid], group_columns, export.columns)

    content = _content(base, [item for item, _ in scored], options.kind or ("survey" if is_survey else None), registry)
    if anchor:
        content = anchors.with_settings(content, anchor, options.kind)
    content = replace(content, title=content.title or export.title, responses=to_remember(options, unnamed))
    people = int(np.any([each.given for _, each in scored], axis=0).sum())
    record = DataRecord(export.kind, source.path.name if source.path else "", people, len(scored), source.notes)
    log.info("%s", "\n  ".join(describe(record)))
    return ResponseData({item.id: each for item, each in scored}, content, record, everyone, options.files, groups)


def as_source(responses: Any) -> ResponseSource:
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


def _key(source: ResponseSource, registry: Registry) -> Bank | None:
    """A file's own row of keys is used anyway."""
    options = source.options
    if not options.key or _is_its_own_key(source):
        return None
    return load_key(Path(options.key), registry, options.encoding)


def _is_its_own_key(source: ResponseSource) -> bool:
    return bool(source.options.key and source.path and same_files([Path(source.options.key)], [source.path]))


def _with_the_files_keys(source: ResponseSource, export: Export, items: list[Item]) -> list[Item]:
    """They come before a bank's if the file is named as the key. With no key named, a difference is noted."""
    pairs = zip(items, export.columns, strict=True)
    others = {item.id: column.key for item, column in pairs if has_another_key(item, column.key)}
    if _is_its_own_key(source):
        return [replace(item, key=others.get(item.id, item.key)) for item in items]
    if not source.options.key:
        source.note(OTHER_KEYS, len(others), list(others))
    return items


def _known_items(source: ResponseSource, bank: Bank | None, key: Bank | None) -> list[Item]:
    if not bank:
        return [*key.items, *key.unestimated] if key else []
    items = list(bank.everything)
    if not key:
        return items
    given = {item.id: item for item in key.items}
    if given.keys().isdisjoint(item.id for item in items):
        source.refuse(f"The key {source.options.key} has none of the bank's items, such as {items[0].id}.")
    for at, item in enumerate(items):
        if entry := given.get(item.id):
            items[at] = replace(item, key=entry.key or item.key, reverse=entry.reverse or item.reverse)
    return items


def _import(source: ResponseSource, registry: Registry) -> Export:
    importer = registry.response_importer_for(source) or registry.plain_table
    with registry.blame(importer):
        export = importer.read(source)
        if not isinstance(export, Export):
            raise ContractError("read must return an Export")
        if any(len(column.cells) != len(export.lines) for column in export.columns):
            raise ContractError("each column of an Export needs a cell for each of its lines")
    if not len(export.lines):
        source.refuse("There are no responses under the header, or none of a finished attempt.")
    return export


def _who_answered(source: ResponseSource, export: Export) -> Mask:
    """An absent pupil or a footnote is not someone who omitted everything. In a tool's marks, a blank is a mark."""
    answered = np.zeros(len(export.lines), bool)
    for column in export.columns:
        nothing = {ABSENT} if column.marks is not None and export.blank == "wrong" else {ABSENT, *MISSING}
        answers = {text for text in column.cells.counts if plain(text) not in nothing}
        answered |= column.cells.where(answers.__contains__)
    if not answered.any():
        source.refuse("There are no responses under the header.")
    source.note(N_("Rows with no answers, set aside"), int((~answered).sum()))
    return answered


def _among(export: Export, answered: Mask) -> Export:
    if answered.all():
        return export
    columns = [
        replace(
            column,
            answers=column.answers and column.answers.take(answered),
            marks=column.marks and column.marks.take(answered),
        )
        for column in export.columns
    ]
    return replace(export, columns=columns, lines=export.lines[answered])


def _items(source: ResponseSource, export: Export, known: Sequence[Item | None], registry: Registry) -> list[Item]:
    """What a bank or a key says of an item comes before what the file says."""
    fields = [_fields(column, source) for column in export.columns]
    from_file = read_content(Node.of(fields), Path(source.options.name), registry).items
    items = []
    for own, given in zip(from_file, known, strict=True):
        own = replace(own, line=None)
        if given:
            options = given if given.options or given.key else own
            own = replace(given, stem=given.stem or own.stem, key=given.key or own.key, options=options.options)
        items.append(own)
    named = [replace(column, id=item.id) for column, item in zip(export.columns, items, strict=True)]
    for at in matching(source, "--reverse", source.options.reverse, named):
        items[at] = replace(items[at], reverse=True)
    return items


def _with_anchors(source: ResponseSource, export: Export, selection: Selection, anchor: Bank) -> list[Item]:
    known = [
        anchors.merged(source, column, entry, old) if old else entry
        for column, entry, old in zip(selection.columns, selection.known, selection.shared, strict=True)
    ]
    return anchors.joined(source, _items(source, export, known, anchor.registry), selection.shared, anchor)


def _fields(column: ItemColumn, source: ResponseSource) -> dict[str, Any]:
    missing = set(map(plain, source.options.missing))
    codes = [code for code in column.labels if to_number(code) is not None and plain(code) not in missing]
    options = {code: column.labels[code] for code in sorted(codes, key=lambda code: to_number(code) or 0)}
    has_options = 1 < len(options) <= limits.OPTIONS
    return {"id": column.id, "stem": column.stem, "key": column.key, "options": options if has_options else None}


def _top(item: Item, registry: Registry) -> int | None:
    return max(registry.models[item.model].category_counts(item.parameters)) - 1 if item.parameters else None


def _is_survey(export: Export, items: Sequence[Item], base: Bank | None, has_bank: bool) -> bool:
    is_declared = base is not None and any(scale.kind == "survey" for scale in base.scales.values())
    if is_declared or has_bank:
        return is_declared
    is_a_table = bool(base and base.path and base.path.suffix.lower() not in YAML_SUFFIXES)
    is_codebook = is_a_table and not any(item.key for item in items)
    is_rated = sum(len(column.cells.counts) > 3 for column in export.columns) > len(items) / 2
    return export.survey or any(item.reverse for item in items) or (is_codebook and is_rated and not export.certain)


def _refuse_an_idle_key(source: ResponseSource, key: Bank, have_options: Sequence[bool]) -> None:
    says_more = any(item.stem or item.scale or item.topic or item.options or not item.key for item in key.items)
    if not says_more and not any(have_options):
        source.refuse(
            f"The key {source.options.key} cannot apply: the file has scores, and no options to hold it against."
        )


def _note_missing_codes(source: ResponseSource, export: Export) -> list[str]:
    """Gives those that are not to be named: a remark in a cell or two may be about a person."""
    unnamed = []
    for code in source.options.missing:
        cells = (column.cells.counts for column in export.columns)
        count = sum(n for counts in cells for text, n in counts.items() if plain(text) == plain(code))
        if count and not is_nameable(code, count):
            unnamed.append(code)
        names = [] if code in unnamed else [code]
        source.note(N_("Answers with a code for no answer, counted as not given"), count, names)
    return unnamed


def _content(base: Bank | None, items: Sequence[Item], kind: str | None, registry: Registry) -> Bank:
    base = base or read_content(Node.of([{"id": "1"}]), None, registry)
    scales = {name: base.scales.get(name, Scale(name)) for name in dict.fromkeys(item.scale for item in items)}
    if kind and all(scale.kind == "test" for scale in scales.values()):
        scales = {name: replace(scale, kind=kind) for name, scale in scales.items()}
    return replace(base, items=tuple(items), unestimated=(), scales=scales)
