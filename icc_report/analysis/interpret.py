"""Passing an item through the interpreters, and through its model's own inspection."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from types import MappingProxyType
from typing import Any

from icc_report.analysis.results import ItemAnalysis, Wording, rank
from icc_report.hooks import ContractError, Flag, Interpreter, Model, Verdict
from icc_report.language import _
from icc_report.registry import Registry
from icc_report.responses.evidence import ItemEvidence


def interpret(
    measured: ItemAnalysis, registry: Registry, wording: Wording, evidence: ItemEvidence | None
) -> ItemAnalysis:
    verdicts: dict[str, Verdict] = {}
    flags: list[Flag] = []
    result = replace(measured, wording=wording, evidence=evidence)
    object.__setattr__(result, "verdicts", MappingProxyType(verdicts))  # a view, so that each sees those before it
    model = registry.models[result.item.model]
    judges: list[tuple[Interpreter | Model, Callable[[ItemAnalysis], Any]]]
    judges = [
        (each, each.interpret) for each in registry.interpreters.values() if result.evidence or not each.needs_responses
    ]
    for source, judge in [*judges, (model, model.inspect)] if model.inspect else judges:
        try:
            for finding in _findings(judge(result)):
                if isinstance(finding, Flag):
                    flags.append(_finish_flag(finding, result))
                elif isinstance(finding, Verdict) and isinstance(source, Interpreter) and source.name not in verdicts:
                    verdicts[source.name] = _finish_verdict(finding, source)
                else:
                    raise ContractError(f"it may give flags and one verdict, but gave {finding!r}")
        except (Exception, SystemExit) as error:
            raise registry.fault(source, error, result.item.id) from error
    return replace(result, verdicts=verdicts, flags=tuple(sorted(flags, key=rank)))


def heading(name: str) -> str:
    """The default title of a flag or interpreter: 'long-stem' becomes 'Long stem'."""
    return _(name.replace("-", " ").replace("_", " ").capitalize())


def _findings(returned: Any) -> Iterable[object]:
    if returned is None:
        return ()
    return returned if isinstance(returned, Iterable) and not isinstance(returned, str) else [returned]


def _finish_flag(flag: Flag, result: ItemAnalysis) -> Flag:
    if flag.level not in ("review", "note"):
        raise ContractError(f"a flag's level must be 'review' or 'note', not {flag.level!r}")
    _require_text(flag.code, flag.text, flag.advice)
    return replace(flag, title=flag.title or heading(flag.code), accepted=result.item.accept.get(flag.code))


def _finish_verdict(verdict: Verdict, interpreter: Interpreter) -> Verdict:
    _require_text(verdict.label, verdict.text)
    number = None if verdict.number is None else float(verdict.number)
    if number is not None and number - number != 0:
        raise ContractError(f"a verdict's number is {number}")
    title = verdict.title or _(interpreter.title) or heading(interpreter.name)
    return Verdict(verdict.label, verdict.text, number=number, word=verdict.word or _(verdict.label), title=title)


def _require_text(*values: object) -> None:
    for value in values:
        if not isinstance(value, str):
            raise ContractError(f"labels, codes and sentences must be text, not {value!r}")
