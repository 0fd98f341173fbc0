"""Removing secret test content from an analysed item, without changing a label or a flag."""

import re
from dataclasses import replace

from icc_report.analysis.interpret import interpret
from icc_report.analysis.results import ItemAnalysis
from icc_report.bank.types import Item, meta_text
from icc_report.errors import PluginError
from icc_report.hooks import Verdict
from icc_report.language import NOTHING, _
from icc_report.registry import Registry

# Survey tools head each column with its question, which then becomes the id.
SENTENCE = re.compile(r"[?？]|(\S+\s+){3}\S|[\u4e00-\u9fff]{8}")


def public_id(name: str, position: int) -> str:
    return f"[{position}]" if SENTENCE.search(name) else name


def _discreet(verdict: Verdict, blind: Verdict | None, item: Item, withheld: str) -> Verdict:
    """A label that needs the content stays too, unless it spells out the key or a text."""
    if blind == verdict:
        return verdict
    if blind and blind.label == verdict.label:
        return replace(verdict, text=withheld)
    secrets = filter(None, [item.key, item.stem, *item.options.values(), *map(meta_text, item.meta.values())])
    if any(re.search(rf"(?<!\w){re.escape(secret)}(?!\w)", verdict.label) for secret in secrets):
        return replace(verdict, label="withheld", word=NOTHING, text=withheld)
    return replace(verdict, text=withheld)


def redact(result: ItemAnalysis, name: str, registry: Registry) -> ItemAnalysis:
    """Any sentence might quote the item, so only those stay that the interpreters also say without its content."""
    withheld = _("The details are withheld from this copy.")
    item = replace(
        result.item,
        id=name,
        stem="",
        image=None,
        alt="",
        options={},
        key="",
        meta={},
        accept=dict.fromkeys(result.item.accept, withheld),
    )
    evidence = result.evidence and result.evidence._replace(options=())
    bare = replace(result, item=item, evidence=evidence, verdicts={}, flags=())
    try:
        blind = interpret(bare, registry, result.wording, evidence)
    except PluginError:  # an interpreter that cannot do without the content
        blind = bare
    verdicts = {
        name: _discreet(verdict, blind.verdicts.get(name), result.item, withheld)
        for name, verdict in result.verdicts.items()
    }
    flags = [replace(flag, accepted=item.accept.get(flag.code)) for flag in result.flags]
    safe = (flag if flag in blind.flags else replace(flag, text=withheld, advice="") for flag in flags)
    return replace(bare, verdicts=verdicts, flags=tuple(safe))
