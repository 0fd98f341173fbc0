"""This module gives an item its verdicts and flags, by calling each `Interpreter` and the model's `inspect`."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from types import MappingProxyType
from typing import Any

from icc_report.analysis.long_test_flags import adjusted_for_long_test
from icc_report.core.evidence import ItemEvidence
from icc_report.core.item_results import ItemAnalysis, WordingSettings, flag_sort_key
from icc_report.core.items import Item
from icc_report.core.plugins.hooks import NO_RESPONSES, ContractError, Flag, Interpreter, Model, Verdict
from icc_report.core.plugins.registry import Registry
from icc_report.support.language import _, decimal, heading

RESOLVING_STATUSES = ("credited", "dropped", "retired")  # the answers to such an item do not count


def interpret(
    measured: ItemAnalysis,
    registry: Registry,
    wording: WordingSettings,
    evidence: ItemEvidence | None,
    lenient: bool = False,
) -> ItemAnalysis:
    """Return the item's analysis with its verdicts and flags, including any flags that it already has.

    With `lenient`, an interpreter that fails is skipped, and no error is raised.
    """
    verdicts: dict[str, Verdict] = {}
    flags = [_finish_flag(flag) for flag in measured.flags]
    result = replace(measured, wording=wording, observed=evidence)
    # This is a live view, so that each interpreter sees the verdicts of those before it.
    object.__setattr__(result, "verdicts", MappingProxyType(verdicts))
    for source, function in _interpreting_functions(result, registry):
        try:
            for finding in _findings(function(result)):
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


def _interpreting_functions(
    result: ItemAnalysis, registry: Registry
) -> Iterator[tuple[Interpreter | Model, Callable[..., Any]]]:
    """Yield each interpreter or model that applies to the item, with its function."""
    for interpreter in registry.interpreters.values():
        if result.observed or not interpreter.needs_responses:
            yield interpreter, interpreter.interpret
    model = registry.models[result.item.model]
    if model.inspect:
        yield model, model.inspect


def _findings(returned: Any) -> Iterable[object]:
    """Return an interpreter's result as an iterable. It may have returned nothing, one value or several."""
    if returned is None:
        return ()
    return returned if isinstance(returned, Iterable) and not isinstance(returned, str) else [returned]


def _finish_flag(flag: Flag) -> Flag:
    """Check a flag from an interpreter, and give it a title if it has none."""
    if flag.level not in ("review", "note"):
        raise ContractError(f"a flag's level must be 'review' or 'note', not {flag.level!r}")
    _require_text(flag.code, flag.text, flag.advice)
    return flag if flag.title else replace(flag, title=heading(flag.code))


def final_flags(flags: Iterable[Flag], item: Item, evidence: ItemEvidence | None) -> tuple[Flag, ...]:
    """Return an item's flags as the report shows them: adjusted for test length and item status, the worst first."""
    return tuple(
        sorted((_with_resolution(flag, item) for flag in adjusted_for_long_test(flags, evidence)), key=flag_sort_key)
    )


def _with_resolution(flag: Flag, item: Item) -> Flag:
    """Return the flag with the bank's reason for accepting it, if any.

    If the item is credited, dropped or retired, a flag for review becomes a note.
    """
    # Only people who were given a credited item get the credit, so a missing column still changes their totals.
    is_resolved = item.status in RESOLVING_STATUSES and not (flag.code == NO_RESPONSES and item.counts)
    if is_resolved and flag.level == "review":
        advice = _("Its answers no longer count. Correct the item before it is used again.")
        flag = replace(flag, level="note", advice=advice)
    return replace(flag, accepted=item.accept.get(flag.code))


def _finish_verdict(verdict: Verdict, interpreter: Interpreter) -> Verdict:
    """Check a verdict from an interpreter, and fill in its title, word and printed number."""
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
