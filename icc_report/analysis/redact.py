"""Removing secret test content from an analysed item, without changing a label or a flag."""

from dataclasses import replace

from icc_report.analysis.interpret import interpret
from icc_report.analysis.results import ItemAnalysis
from icc_report.errors import PluginError
from icc_report.language import _
from icc_report.registry import Registry


def redact(result: ItemAnalysis, registry: Registry) -> ItemAnalysis:
    """Any sentence might quote the item, so only those stay that the interpreters also say without its content."""
    withheld = _("The details are withheld from this copy.")
    item = replace(
        result.item,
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
        name: verdict if blind.verdicts.get(name) == verdict else replace(verdict, text=withheld)
        for name, verdict in result.verdicts.items()
    }
    flags = [replace(flag, accepted=item.accept.get(flag.code)) for flag in result.flags]
    safe = (flag if flag in blind.flags else replace(flag, text=withheld, advice="") for flag in flags)
    return replace(bare, verdicts=verdicts, flags=tuple(safe))
