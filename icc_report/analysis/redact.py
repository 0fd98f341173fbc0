"""A redacted item, built from a list of what may stay. A field that is not listed here is secret."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from icc_report.analysis.interpret import interpret
from icc_report.analysis.unestimated import explain
from icc_report.core.decisions import Decision
from icc_report.core.evidence import Evidence, ItemId
from icc_report.core.hooks import Flag, Statistic, Verdict
from icc_report.core.items import Item, meta_text
from icc_report.core.registry import Registry
from icc_report.core.response_data import DataRecord
from icc_report.core.results import ItemAnalysis, Unestimated
from icc_report.support.language import NOTHING, _, decimal

PUBLIC_OF_ITEM = ("model", "parameters", "se", "scale", "topic", "option_count", "line")
PUBLIC_OF_MARKS = ("scores", "marks", "mark_means", "mark_range", "unestimated")
PUBLIC_OF_RESULT = ("scale", "traits", "curves", "cutoffs", "wording")
PUBLIC_CONDITIONS = ("model", "scale", "topic", "decision")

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


def redact(result: ItemAnalysis, names: Mapping[str, str], registry: Registry) -> ItemAnalysis:
    """Any sentence might quote the item, so only those stay that the interpreters also say without its content."""
    withheld = _("The details are withheld from this copy.")
    item = _public_item(result.item, names[result.item.id], withheld)
    evidence = public_evidence(result.evidence, registry.item_statistics, names)
    bare = ItemAnalysis(item=item, evidence=evidence, **_fields(result, PUBLIC_OF_RESULT))
    blind = interpret(bare, registry, result.wording, evidence, lenient=True)  # some cannot do without the content
    secrets = _secrets(result.item, item.id)
    verdicts = {
        interpreter: _verdict(verdict, blind.verdicts.get(interpreter), secrets, withheld)
        for interpreter, verdict in result.verdicts.items()
    }
    flags = tuple(_flag(flag, blind, withheld) for flag in result.flags)
    return replace(bare, verdicts=verdicts, flags=flags)


def redact_unestimated(result: Unestimated, names: Mapping[str, str], registry: Registry) -> Unestimated:
    withheld = _("The details are withheld from this copy.")
    item = _public_item(result.item, names[result.item.id], withheld)
    evidence = public_evidence(result.evidence, registry.item_statistics, names)
    blind = explain(item, result.scale, evidence)
    return replace(blind, flags=tuple(_flag(flag, blind, withheld) for flag in result.flags))


def public_record(record: DataRecord | None) -> DataRecord | None:
    """Headers may be the questions themselves, and the file's name may be the test's or a person's."""
    return record and record._replace(file="", notes=tuple(note._replace(names=()) for note in record.notes))


def public_decisions(decisions: Mapping[str, tuple[Decision, ...]]) -> dict[str, tuple[Decision, ...]]:
    """Without names and notes. They are sorted, or their order would tell who decided what."""
    public = {}
    for item_id, own in decisions.items():
        kept = [Decision("", each.decision, "", each.stale) for each in own if each.decision]
        public[item_id] = tuple(sorted(kept))
    return public


def _public_item(item: Item, name: str, withheld: str) -> Item:
    return Item(id=name, accept=dict.fromkeys(item.accept, withheld), **_fields(item, PUBLIC_OF_ITEM + PUBLIC_OF_MARKS))


def public_evidence(
    evidence: Evidence | None, statistics: Mapping[str, Statistic], names: Mapping[str, str]
) -> Evidence | None:
    if evidence is None:
        return None
    values = {}
    for name in evidence:
        empty = () if isinstance(evidence[name], tuple) else None
        values[name] = _renamed(evidence[name], names) if statistics[name].public else empty
    return Evidence(values)


def _renamed(value: Any, names: Mapping[str, str]) -> Any:
    if isinstance(value, ItemId):
        return ItemId(names[value])
    if isinstance(value, Mapping):
        return {name: _renamed(inner, names) for name, inner in value.items()}
    if isinstance(value, tuple):
        parts = (_renamed(inner, names) for inner in value)
        return value._make(parts) if hasattr(value, "_make") else tuple(parts)
    return value


def _fields(record: object, names: tuple[str, ...]) -> dict[str, Any]:
    return {name: getattr(record, name) for name in names}


def _secrets(item: Item, public_name: str) -> list[str]:
    texts = [item.key, item.stem, item.alt, *item.options.values(), *map(meta_text, item.meta.values())]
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


def _flag(flag: Flag, blind: ItemAnalysis | Unestimated, withheld: str) -> Flag:
    accepted = blind.item.accept.get(flag.code)
    if (said := replace(flag, accepted=accepted)) in blind.flags:
        return said
    return replace(flag, text=withheld, advice="", lines=None, accepted=accepted)
