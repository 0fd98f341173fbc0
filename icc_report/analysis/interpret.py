"""Passing an item through the interpreters, and through its model's own inspection."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from types import MappingProxyType
from typing import Any

from icc_report.analysis.suspects import weighed
from icc_report.core.evidence import ItemEvidence
from icc_report.core.item_results import ItemAnalysis, Wording, rank
from icc_report.core.items import Item
from icc_report.core.plugins.hooks import NO_RESPONSES, ContractError, Flag, Interpreter, Model, Verdict
from icc_report.core.plugins.registry import Registry
from icc_report.support.language import _, decimal, heading

MENDING_STATUSES = ("credited", "dropped", "retired")


def interpret(
    measured: ItemAnalysis, registry: Registry, wording: Wording, evidence: ItemEvidence | None, lenient: bool = False
) -> ItemAnalysis:
    """If `lenient`, an interpreter that fails is passed over. Any flags of `measured` stay."""
    verdicts: dict[str, Verdict] = {}
    flags = [_finish_flag(flag) for flag in measured.flags]
    result = replace(measured, wording=wording, observed=evidence)
    object.__setattr__(result, "verdicts", MappingProxyType(verdicts))  # a view, so that each sees those before it
    for source, judge in _judges(result, registry):
        try:
            for finding in _findings(judge(result)):
                if isinstance(finding, Flag):
                    flags.append(_finish_flag(finding))
                elif isinstance(finding, Verdict) and isinstance(source, Interpreter) and source.name not in verdicts:
                    verdicts[source.name] = _finish_verdict(finding, source)
                else:
                    raise ContractError(f"it may give flags and one verdict, but gave {finding!r}")
        except (Exception, SystemExit) as error:
            if not lenient:
                raise registry.fault(source, error, result.item.id) from error
    return replace(result, verdicts=verdicts, flags=final_flags(flags, result.item, evidence))


def _judges(result: ItemAnalysis, registry: Registry) -> Iterator[tuple[Interpreter | Model, Callable[..., Any]]]:
    for interpreter in registry.interpreters.values():
        if result.observed or not interpreter.needs_responses:
            yield interpreter, interpreter.interpret
    model = registry.models[result.item.model]
    if model.inspect:
        yield model, model.inspect


def _findings(returned: Any) -> Iterable[object]:
    if returned is None:
        return ()
    return returned if isinstance(returned, Iterable) and not isinstance(returned, str) else [returned]


def _finish_flag(flag: Flag) -> Flag:
    if flag.level not in ("review", "note"):
        raise ContractError(f"a flag's level must be 'review' or 'note', not {flag.level!r}")
    _require_text(flag.code, flag.text, flag.advice)
    return flag if flag.title else replace(flag, title=heading(flag.code))


def final_flags(flags: Iterable[Flag], item: Item, evidence: ItemEvidence | None) -> tuple[Flag, ...]:
    """Return an item's flags as they are reported, worst first."""
    return tuple(sorted((_as_it_stands(flag, item) for flag in weighed(flags, evidence)), key=rank))


def _as_it_stands(flag: Flag, item: Item) -> Flag:
    """Return a flag after what has been decided on its item: it may be accepted, or mended by the item's status."""
    # Credit goes to those who were given the item, so a missing column still changes their totals.
    is_mended = item.status in MENDING_STATUSES and not (flag.code == NO_RESPONSES and item.counts)
    if is_mended and flag.level == "review":
        advice = _("Its answers no longer count. Mend it before it is used again.")
        flag = replace(flag, level="note", advice=advice)
    return replace(flag, accepted=item.accept.get(flag.code))


def _finish_verdict(verdict: Verdict, interpreter: Interpreter) -> Verdict:
    _require_text(verdict.label, verdict.text)
    number = None if verdict.number is None else float(verdict.number)
    if number is not None and not math.isfinite(number):
        raise ContractError(f"a verdict's number is {number}")
    title = verdict.title or interpreter.heading
    printed = verdict.printed or ("" if number is None else decimal(number))
    word = verdict.word or _(verdict.label)
    return Verdict(verdict.label, verdict.text, number=number, printed=printed, word=word, title=title)


def _require_text(*values: object) -> None:
    for value in values:
        if not isinstance(value, str):
            raise ContractError(f"labels, codes and sentences must be text, not {value!r}")
