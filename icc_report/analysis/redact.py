"""A redacted item, built from a list of what may stay. A field that is not listed here is secret."""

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
from icc_report.support.language import NOTHING, _, decimal

PUBLIC_OF_ITEM = ["parameters", "option_count", "line", *(name for name, each in ITEM_FIELDS.items() if each.public)]
PUBLIC_CONDITIONS = ("model", "scale", "topic", "decision")

Observed = TypeVar("Observed", ItemEvidence, ScaleEvidence)

# An id may be the question itself, as survey tools make it. A code has at most one word, and then numbers.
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
    """No code has brackets, so a position in brackets is never another item's id."""
    name = item.id.removesuffix(f" ({item.scale})")  # as importing adds where two scales share an id
    return item.id if CODE.fullmatch(name) else f"[{position}]"


def redact(result: ItemResult, names: Mapping[str, str], registry: Registry) -> ItemResult:
    """Return a result without the item's content. `names` has each item's public name, by its id.

    Any sentence might quote the item, so a sentence stays only if it is also said without the content.
    """
    withheld = _("The details are withheld from this copy.")
    item = _public_item(result.item, names[result.item.id], withheld)
    evidence = public_evidence(result.observed, registry, names) if result.observed else None
    blind = _judge_again(result, item, evidence, registry)
    secrets = _secrets(result.item, item.id)
    verdicts = {
        interpreter: _verdict(verdict, blind.verdicts.get(interpreter), secrets, withheld)
        for interpreter, verdict in result.verdicts.items()
    }
    flags = tuple(_flag(flag, blind, withheld) for flag in result.flags)
    return replace(blind, verdicts=verdicts, flags=flags)


def _judge_again(result: ItemResult, item: Item, evidence: ItemEvidence | None, registry: Registry) -> ItemResult:
    """Return what is said of an item when only its public fields and evidence are known."""
    if not isinstance(result, ItemAnalysis):
        return explain(item, result.scale, evidence)
    bare = ItemAnalysis(item, result.scale, result.traits, result.curves, result.cutoffs, history=result.history)
    return interpret(bare, registry, result.wording, evidence, lenient=True)  # some cannot do without the content


def public_record(record: DataRecord | None) -> DataRecord | None:
    """Headers may be the questions themselves, and the file's name may be the test's or a person's."""
    if record is None:
        return None
    notes = tuple(note._replace(names=()) for note in record.notes)
    return record._replace(file="", notes=notes, total=record.total and record.total._replace(column=""))


def public_decisions(decisions: Mapping[str, tuple[Decision, ...]]) -> dict[str, tuple[Decision, ...]]:
    """Without names and notes. They are sorted, or their order would tell who decided what."""
    public = {}
    for item_id, own in decisions.items():
        kept = [Decision("", each.decision, "", each.stale) for each in own if each.decision]
        public[item_id] = tuple(sorted(kept))
    return public


def _public_item(item: Item, name: str, withheld: str) -> Item:
    public = {field: getattr(item, field) for field in PUBLIC_OF_ITEM}
    return Item(id=name, accept=dict.fromkeys(item.accept, withheld), **public)


def public_evidence(evidence: Observed, registry: Registry, names: Mapping[str, str]) -> Observed:
    """Return the evidence with the secret statistics emptied, and with public names for any items that it names."""
    per = "item" if isinstance(evidence, ItemEvidence) else "scale"
    built_in = _public_values(vars(evidence), registry.built_in_statistics[per], names)
    extra = _public_values(evidence.extra, registry.plugins_statistics[per], names)
    return type(evidence)(**built_in, extra=frozen(extra))


def _public_values(
    values: Mapping[str, Any], statistics: Sequence[Statistic], names: Mapping[str, str]
) -> dict[str, Any]:
    public = {}
    for statistic in statistics:
        value = values[statistic.name]
        empty = () if isinstance(value, tuple) else None
        public[statistic.name] = _renamed(value, names) if statistic.public else empty
    return public


def _renamed(value: Any, names: Mapping[str, str]) -> Any:
    if isinstance(value, ItemId):
        return ItemId(names[value])
    if isinstance(value, Mapping):
        return {name: _renamed(inner, names) for name, inner in value.items()}
    if isinstance(value, tuple):
        parts = (_renamed(inner, names) for inner in value)
        return value._make(parts) if hasattr(value, "_make") else tuple(parts)
    return value


def _secrets(item: Item, public_name: str) -> list[str]:
    secret = [name for name, each in ITEM_FIELDS.items() if each.kind in ("name", "text") and not each.public]
    texts = [getattr(item, name) for name in secret if name != "id"]
    texts += [*item.options.values(), *map(meta_text, item.meta.values())]
    if item.id != public_name:
        texts.append(item.id)
    return [text for text in texts if text]


def _verdict(verdict: Verdict, blind: Verdict | None, secrets: list[str], withheld: str) -> Verdict:
    """A label that needs the content stays too, unless it spells out the key or a text."""
    if blind == verdict:
        return verdict
    kept = replace(verdict, text=withheld, printed="" if verdict.number is None else decimal(verdict.number))
    if blind and blind.label == verdict.label:
        return replace(kept, word=blind.word, title=blind.title)
    words = f"{verdict.label}\n{verdict.word}"
    if any(re.search(rf"(?<!\w){re.escape(secret)}(?!\w)", words) for secret in secrets):
        return replace(kept, label="withheld", word=NOTHING)
    return kept


def _flag(flag: Flag, blind: ItemResult, withheld: str) -> Flag:
    accepted = blind.item.accept.get(flag.code)
    if (said := replace(flag, accepted=accepted)) in blind.flags:
        return said
    return replace(flag, text=withheld, advice="", lines=None, accepted=accepted, suggested_key="")
