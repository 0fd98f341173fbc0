"""This module removes secret content from results, for a copy of the report that can be shared.

A redacted item is built from a list of the public fields, so a field that is not listed is secret.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from icc_report.analysis.interpret import interpret
from icc_report.analysis.unestimated import explain
from icc_report.core.decisions import Decision
from icc_report.core.evidence import ItemEvidence, ScaleEvidence
from icc_report.core.item_results import ItemAnalysis, ItemResult
from icc_report.core.items import ITEM_FIELDS, Item, ItemId, meta_text
from icc_report.core.plugins.hooks import Flag, Statistic, Verdict
from icc_report.core.plugins.registry import Registry
from icc_report.core.responses.data import DataRecord
from icc_report.support.frozen import frozen
from icc_report.support.language import NO_VALUE_DASH, _, decimal

PUBLIC_FIELDS = ["parameters", "option_count", "line", *(name for name, each in ITEM_FIELDS.items() if each.public)]
PUBLIC_CONDITIONS = ("model", "scale", "topic", "decision")

AnyEvidence = TypeVar("AnyEvidence", ItemEvidence, ScaleEvidence)

# Survey tools may use the question itself as its id. So an id is shown only if it looks like a code, which is at most
# one word followed by numbers.
CODE = re.compile(
    r"""
    (?: (?i:item|question|task|problem|exercise|q)[.]?[ ]\#?
      | (?: [A-Z]?[a-z]{1,10} | [A-Z]{1,10} (?:[-_.][A-Z]{1,4})? | [\u4e00-\u9fff]{1,3} ) [-_.\#]?
    )?
    \d+
    (?: [-_.]? (?:[A-Z]{1,4}|[a-z]{1,2}) [-_.]? \d+ | [-_.] \d+ )*
    (?: [-_.]? (?:[A-Z]{1,2}|[a-z]) | \([a-z]\) | 题 )?
    """,
    re.VERBOSE | re.ASCII,
)


def public_id(item: Item, position: int) -> str:
    """Return the id that a redacted copy shows: the item's own if it is like Q7, or else its position, as in [7].

    An id is shown only if it matches CODE. No such id has square brackets, so a position is never another item's id.
    """
    name = item.id.removesuffix(f" ({item.scale})")  # importing adds this suffix where two scales share an id
    return item.id if CODE.fullmatch(name) else f"[{position}]"


def redact(result: ItemResult, names: Mapping[str, str], registry: Registry) -> ItemResult:
    """Return a result without the item's content. `names` has each item's public id, by its real id.

    Any sentence might quote the item. So the item is interpreted again without its content, and a sentence is kept only
    if it is the same with and without the content.
    """
    withheld = _("The details are withheld from this copy.")
    item = _public_item(result.item, names[result.item.id], withheld)
    evidence = public_evidence(result.observed, registry, names) if result.observed else None
    blind = _interpret_without_content(result, item, evidence, registry)
    secrets = _secrets(result.item, item.id)
    verdicts = {
        interpreter: _public_verdict(verdict, blind.verdicts.get(interpreter), secrets, withheld)
        for interpreter, verdict in result.verdicts.items()
    }
    flags = tuple(_public_flag(flag, blind, withheld) for flag in result.flags)
    return replace(blind, verdicts=verdicts, flags=flags)


def _interpret_without_content(
    result: ItemResult, item: Item, evidence: ItemEvidence | None, registry: Registry
) -> ItemResult:
    """Return the item's result as it would be if only its public fields and public statistics were known."""
    if not isinstance(result, ItemAnalysis):
        return explain(item, result.scale, evidence)
    bare = ItemAnalysis(item, result.scale, result.traits, result.curves, result.cutoffs, history=result.history)
    # some interpreters fail without the content
    return interpret(bare, registry, result.wording, evidence, lenient=True)


def public_record(record: DataRecord | None) -> DataRecord | None:
    """Return the record of the responses without the file's name and its column headers.

    Headers may be the questions themselves, and a file's name may identify the test or a person.
    """
    if record is None:
        return None
    notes = tuple(note._replace(names=()) for note in record.notes)
    return record._replace(file="", notes=notes, total=record.total and record.total._replace(column=""))


def public_decisions(decisions: Mapping[str, tuple[Decision, ...]]) -> dict[str, tuple[Decision, ...]]:
    """Return the decisions without reviewers' names and notes.

    They are sorted, because their order would show who made each decision.
    """
    public = {}
    for item_id, item_decisions in decisions.items():
        kept = [Decision("", each.decision, "", each.stale) for each in item_decisions if each.decision]
        public[item_id] = tuple(sorted(kept))
    return public


def _public_item(item: Item, name: str, withheld: str) -> Item:
    """Return a copy of the item with only its public fields, and without the reasons for accepted flags."""
    public = {field: getattr(item, field) for field in PUBLIC_FIELDS}
    return Item(id=name, accept=dict.fromkeys(item.accept, withheld), **public)


def public_evidence(evidence: AnyEvidence, registry: Registry, names: Mapping[str, str]) -> AnyEvidence:
    """Return the evidence with the secret statistics emptied, and with public ids for any items that it names."""
    per = "item" if isinstance(evidence, ItemEvidence) else "scale"
    built_in = _public_values(vars(evidence), registry.built_in_statistics[per], names)
    extra = _public_values(evidence.extra, registry.plugin_statistics[per], names)
    return type(evidence)(**built_in, extra=frozen(extra))


def _public_values(
    values: Mapping[str, Any], statistics: Sequence[Statistic], names: Mapping[str, str]
) -> dict[str, Any]:
    """Return the values of these statistics by name, with the secret ones emptied."""
    public = {}
    for statistic in statistics:
        value = values[statistic.name]
        empty = () if isinstance(value, tuple) else None
        public[statistic.name] = _renamed(value, names) if statistic.public else empty
    return public


def _renamed(value: Any, names: Mapping[str, str]) -> Any:
    """Return a statistic's value with each item id in it replaced by the public id."""
    if isinstance(value, ItemId):
        return ItemId(names[value])
    if isinstance(value, Mapping):
        return {name: _renamed(inner, names) for name, inner in value.items()}
    if isinstance(value, tuple):
        parts = (_renamed(inner, names) for inner in value)
        return value._make(parts) if hasattr(value, "_make") else tuple(parts)
    return value


def _secrets(item: Item, public_name: str) -> list[str]:
    """Return the item's texts that must not appear in a redacted copy."""
    secret = [name for name, each in ITEM_FIELDS.items() if each.kind in ("name", "text") and not each.public]
    texts = [getattr(item, name) for name in secret if name != "id"]
    texts += [*item.options.values(), *map(meta_text, item.meta.values())]
    if item.id != public_name:
        texts.append(item.id)
    return [text for text in texts if text]


def _public_verdict(verdict: Verdict, blind: Verdict | None, secrets: list[str], withheld: str) -> Verdict:
    """Return the verdict for a redacted copy. `blind` is the verdict on the item without its content.

    If `verdict` and `blind` differ, the verdict's sentence is hidden. The label is kept, unless it contains the key or
    another secret text.
    """
    if blind == verdict:
        return verdict
    kept = replace(verdict, text=withheld, printed="" if verdict.number is None else decimal(verdict.number))
    if blind and blind.label == verdict.label:
        return replace(kept, word=blind.word, title=blind.title)
    words = f"{verdict.label}\n{verdict.word}"
    if any(re.search(rf"(?<!\w){re.escape(secret)}(?!\w)", words) for secret in secrets):
        return replace(kept, label="withheld", word=NO_VALUE_DASH)
    return kept


def _public_flag(flag: Flag, blind: ItemResult, withheld: str) -> Flag:
    """Return the flag for a redacted copy. Its details are hidden unless the item without content gets it too."""
    accepted = blind.item.accept.get(flag.code)
    if (candidate := replace(flag, accepted=accepted)) in blind.flags:
        return candidate
    return replace(flag, text=withheld, advice="", lines=None, accepted=accepted, suggested_key="")
