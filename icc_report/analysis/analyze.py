"""The analysis from end to end: select, measure, interpret, redact."""

from dataclasses import replace
from typing import Any

from icc_report.analysis import redact as redaction
from icc_report.analysis.interpret import interpret
from icc_report.analysis.measure import measure
from icc_report.analysis.observe import Observed, observe_bank, with_key
from icc_report.analysis.select import Where, conditions, select
from icc_report.core.items import Bank, Item
from icc_report.core.results import Analysis, Wording
from icc_report.responses.options import as_responses
from icc_report.support.language import find_language, speaking
from icc_report.support.progress import track
from icc_report.support.text import fold


def analyze(
    bank: Bank, *, responses: Any = None, language: str | None = None, where: Where | None = None, redact: bool = False
) -> Analysis:
    """Compute a bank's curves and put them into words.

    `responses` adds evidence: a `Responses`, or just its file or table.
    `language` overrides the bank's. `where` keeps the items with the given id, model, scale, topic or meta values.
    `redact` removes stems, options, keys, images, meta and option statistics.
    """
    registry = bank.registry
    language = find_language(language) if language else bank.language
    observed, source = Observed({}, {}), None if responses is None else as_responses(responses)
    if source:
        bank = with_key(bank, source)
        observed = observe_bank(bank, source)
    items = select(bank.items, where or {})
    by_scale: dict[str, list[Item]] = {}
    for item in items:
        by_scale.setdefault(item.scale, []).append(item)

    names = {item.id: redaction.public_id(item, at) if redact else item.id for at, item in enumerate(bank.items, 1)}
    wording = Wording(language, bank.markdown, registry)
    scales = []
    for name, members in by_scale.items():
        measured = measure(members, bank.scales[name], bank.cutoffs, registry)
        with speaking(language, measured.scale.kind, registry.locales):
            results = [
                interpret(result, registry, wording, observed.items.get(result.item.id))
                for result in track(measured.items, "Interpreting")
            ]
            if redact:
                results = [redaction.redact(result, names[result.item.id], registry) for result in results]
        evidence = observed.scales.get(name)
        if redact:
            evidence = redaction.public_evidence(evidence, registry.scale_statistics)
        scales.append(replace(measured, items=tuple(results), evidence=evidence))

    by_id = {result.item.id: result for scale in scales for result in scale.items}
    return Analysis(
        title=bank.title,
        language=language,
        markdown=bank.markdown,
        scales=tuple(scales),
        items=tuple(by_id[names[item.id]] for item in items),
        bank_size=len(bank.items),
        where=tuple(
            f"{name} = {' | '.join(wanted)}"
            for name, wanted in conditions(where or {}).items()
            if not redact or fold(name) in redaction.PUBLIC_CONDITIONS
        ),
        cutoffs=bank.cutoffs,
        calibration=bank.calibration,
        registry=registry,
        inputs=(*bank.files, *registry.files, *(source.files if source else ())),
        redacted=redact,
    )
