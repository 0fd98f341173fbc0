"""This module runs the whole analysis of a bank.

The steps are: select the items, compute statistics from any responses, compute the curves, give each item its verdicts
and flags, and remove the items' content if `redact` is true.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from os import PathLike
from pathlib import Path
from typing import NamedTuple

import numpy as np

from icc_report.analysis import redact as redaction
from icc_report.analysis.form_samples import form_sample
from icc_report.analysis.forms import (
    Form,
    as_counted,
    forms_of,
    in_no_form,
    part_of,
    takers_of,
    who_took,
    with_forms_found,
)
from icc_report.analysis.history import History, history_of, with_history
from icc_report.analysis.interpret import interpret
from icc_report.analysis.measure import measure
from icc_report.analysis.observe import Observed, observe_bank
from icc_report.analysis.review.fingerprint import bank_checksums
from icc_report.analysis.review.outcomes import Review, flags_without_responses, read_decisions
from icc_report.analysis.scale_correlations import scale_correlations
from icc_report.analysis.scores.pass_rates import pass_rates
from icc_report.analysis.scores.regrade import Marking, marking_before, public_regrade, regrade
from icc_report.analysis.scores.tables import LONGEST_TEST, with_score_table
from icc_report.analysis.select import Conditions, Where, conditions, derived_fields, select
from icc_report.analysis.unanswered import no_responses
from icc_report.analysis.unestimated import explain
from icc_report.core.bank import Bank
from icc_report.core.evidence import ScaleCorrelation
from icc_report.core.item_results import ItemAnalysis, ItemResult, WordingSettings
from icc_report.core.items import Item, items_by_scale
from icc_report.core.responses.data import SPARE_COLUMNS, ResponseData
from icc_report.core.results import Analysis
from icc_report.core.scale_results import ScaleAnalysis
from icc_report.core.scales import Scale
from icc_report.core.scores import FormSample
from icc_report.irt.totals import Totals
from icc_report.responses.read import AnyResponses, read_responses
from icc_report.support.errors import IccReportError
from icc_report.support.files import StrPath
from icc_report.support.language import find_language, use_language
from icc_report.support.progress import track
from icc_report.support.tables.cells import Mask
from icc_report.support.text import fold


def analyze(
    bank: Bank,
    *,
    responses: AnyResponses | None = None,
    decisions: StrPath | Iterable[StrPath] = (),
    language: str | None = None,
    where: Where | None = None,
    redact: bool = False,
) -> Analysis:
    """Compute a bank's curves, interpret them, and return an `Analysis`.

    `responses` adds statistics from people's answers. It is a `Responses`, a file, a table, or the result of
    `read_responses`. `decisions` names reviewers' files. `language` overrides the bank's language.

    `where` selects items by their id, model, scale, topic, status, form, decision or meta values. `redact` removes
    stems, options, keys, images, meta, option statistics, and reviewers' names and notes.
    """
    language = find_language(language) if language else bank.language
    data = None if responses is None else with_forms_found(bank, read_responses(responses, bank))
    histories = {name: history_of(bank, name) for name in bank.scales}
    marking = Marking(bank, data) if data else None
    if marking:
        bank = marking.read
    files = [Path(decisions)] if isinstance(decisions, str | PathLike) else list(map(Path, decisions))
    review, wanted = read_decisions(files, bank), conditions(where or {})
    analysis_of = partial(_analysis, bank, data, marking, histories, language)
    # A new flag makes an accepted item undecided again. So selecting by "accept" or "none" needs all the flags first.
    if review.seen and _wanted("decision", wanted) & {"accept", "none"}:
        whole = analysis_of(review, {}, redact=False).everything
        review = review._replace(reopened=frozenset(result.item.id for result in whole if result.is_reopened))
    return analysis_of(review, wanted, redact)


def _analysis(
    bank: Bank,
    data: ResponseData | None,
    marking: Marking | None,
    histories: Mapping[str, History],
    language: str,
    review: Review,
    wanted: Conditions,
    redact: bool,
) -> Analysis:
    """Return the analysis of the selected items, once all the inputs have been read."""
    everything, outcomes = bank.everything, review.outcomes
    forms = {name: form for name, form in forms_of(bank, data).items() if name in bank.forms or not bank.forms}
    selected = select(everything, wanted, derived_fields(forms, outcomes))
    part = _covered_responses(data, selected, forms, wanted) if data else None
    observed = observe_bank(as_counted(bank, part.data), part.data) if part else Observed({}, {})
    if all(item.unestimated and not item.is_draft for item in selected):
        raise IccReportError("None of the selected items has parameters. Select at least one item that has them.")

    names = {
        item.id: redaction.public_id(item, position) if redact else item.id
        for position, item in enumerate(everything, 1)
    }
    shown = {item.id: names[item.id] for item in selected}
    bank = replace(bank, scales={name: _with_shown_ids(scale, shown, redact) for name, scale in bank.scales.items()})
    wording = WordingSettings(language, bank.markdown, bank.registry)
    selects_by_decision = set(map(fold, wanted)) <= {"decision", "scale", "form"}
    analyzer = _ScaleAnalyzer(
        bank,
        observed,
        forms,
        wording,
        review=review._replace(decisions=redaction.public_decisions(review.decisions)) if redact else review,
        public_names=names if redact else None,
        takers=part.takers if part else {},
        in_no_form=in_no_form(bank, part.data) if part else frozenset(),
        histories=histories,
        part=part,
        is_a_new_test="accept" in _wanted("decision", wanted) and selects_by_decision,
    )
    results: dict[str, ItemResult] = {}
    scales = []
    for name, members in items_by_scale(selected).items():
        with use_language(language, bank.scales[name].kind, bank.registry.locales):
            scale, scale_results = analyzer.scale(members)
        results |= scale_results
        if scale:
            scales.append(scale)
    if marking and part:
        scales = list(_with_pass_rates(scales, marking, part, names, () if redact else results.keys()))
    return Analysis(
        title=bank.title,
        language=language,
        markdown=bank.markdown,
        scales=tuple(scales),
        everything=tuple(results[item.id] for item in selected),
        bank_size=len(everything),
        where=_conditions_as_text(wanted, redact),
        cutoffs=bank.cutoffs,
        calibration=bank.calibration,
        responses={} if redact else bank.responses,
        data=redaction.public_record(observed.record) if redact else observed.record,
        registry=bank.registry,
        inputs=(*bank.files, *bank.registry.files, *(data.files if data else ()), *review.files),
        redacted=redact,
        forms=_selected_forms(bank, shown),
        summaries={shown[name]: each for name, each in bank.observed.items() if name in shown},
        origins={name: bank.origin_of(name) for name in bank.scales},
        has_wider_evidence=not observed.items.keys() <= {item.id for item in selected},
        undecided_left_out=_undecided_left_out(outcomes, wanted),
        is_reviewed=bool(review.files),
        next_decision_time="" if redact else review.next_time,
        bank_digests=bank_checksums(everything, names, redact),
        correlations=_correlations(bank, part, scales),
    )


class _CoveredResponses(NamedTuple):
    """The part of the responses that a report uses, such as the answers of the people who took one form."""

    data: ResponseData
    who: Mask  # which of all the people in the responses are covered
    takers: dict[str, Mask]  # by form, which of all the people are covered and took that form


def _covered_responses(
    data: ResponseData, selected: Sequence[Item], forms: Mapping[str, Form], where: Conditions
) -> _CoveredResponses:
    """Return the part of the responses that the report uses.

    A report on one form uses only the people who took that form. A report on the accepted items treats those items as
    the whole test. Any other selection uses all the responses, so that an item's statistics and flags do not depend on
    the selection.
    """
    part, who = data, np.ones(len(next(iter(data.items.values())).places), bool)
    chosen = [form for name, form in forms.items() if fold(name) in _wanted("form", where)]
    if len(chosen) == 1 and (took := who_took(chosen[0], data)) is not None:
        part, who = part_of(data, chosen[0].ids, took), took
    ids = {item.id for item in selected}
    if "accept" in _wanted("decision", where) and not ids.isdisjoint(part.items):
        part = replace(part, items={name: responses for name, responses in part.items.items() if name in ids})
    takers = {name: people & who for name, people in takers_of(forms, data).items()}
    return _CoveredResponses(part, who, {name: people for name, people in takers.items() if people.any()})


def _with_pass_rates(
    scales: Sequence[ScaleAnalysis],
    now: Marking,
    part: _CoveredResponses,
    names: Mapping[str, str],
    open_ids: Collection[str],
) -> Iterator[ScaleAnalysis]:
    """Yield each scale with its pass rates and the effects of a regrade.

    The results may show an item's key only if its id is in `open_ids`.
    """
    before = marking_before(now)
    for scale in scales:
        name, rates, changed = scale.scale.name, None, None
        if scale.observed and scale.cuts and name in now.results:
            rates = pass_rates(now.results[name], now.read, now.data, part.takers, part.who)
        if scale.observed and before:
            changed = regrade(before, now, name, scale.observed, part.data.items, part.who)
        yield replace(
            scale,
            pass_rates=rates if rates and rates.everyone.n else None,
            regrade=changed and public_regrade(changed, names, open_ids),
        )


def _correlations(
    bank: Bank, part: _CoveredResponses | None, scales: Sequence[ScaleAnalysis]
) -> tuple[ScaleCorrelation, ...]:
    """Return the correlations between the totals on the report's scales, if there are responses."""
    names = {each.scale.name for each in scales}
    return scale_correlations(as_counted(bank, part.data), part.data, names) if part and len(names) > 1 else ()


def _wanted(field: str, where: Conditions) -> set[str]:
    """Return the values, in lower case, that `where` asks for in one field."""
    return {fold(value) for name, values in where.items() if fold(name) == field for value in values}


def _undecided_left_out(outcomes: Mapping[str, str], where: Conditions) -> int:
    """Return how many undecided items are left out by a selection of the accepted items."""
    wanted = _wanted("decision", where)
    if "accept" not in wanted or "none" in wanted:
        return 0
    return list(outcomes.values()).count("none")


def _selected_forms(bank: Bank, names: Mapping[str, str]) -> dict[str, tuple[str, ...]]:
    """Return the forms whose items are all selected, with the ids that the report shows."""
    whole = {form: ids for form, ids in bank.forms.items() if all(each in names for each in ids)}
    return {form: tuple(names[each] for each in ids) for form, ids in whole.items()}


def _with_shown_ids(scale: Scale, names: Mapping[str, str], redact: bool) -> Scale:
    """Return the scale with a `LinkRecord` that names only the report's items, by the ids that the report shows.

    A redacted copy also omits the old bank's title or file name.
    """
    if (record := scale.linked) is None:
        return scale
    excluded = tuple(names[item_id] for item_id in record.excluded if item_id in names)
    drifted = tuple(names[item_id] for item_id in record.drifted if item_id in names)
    return replace(scale, linked=replace(record, to="" if redact else record.to, excluded=excluded, drifted=drifted))


def _conditions_as_text(where: Conditions, redact: bool) -> tuple[str, ...]:
    """Return each condition as text, such as "topic = Algebra". A redacted copy shows only PUBLIC_CONDITIONS."""
    return tuple(
        f"{name} = {' | '.join(wanted)}"
        for name, wanted in where.items()
        if not redact or fold(name) in redaction.PUBLIC_CONDITIONS
    )


@dataclass(frozen=True)
class _ScaleAnalyzer:
    """The inputs that every scale's analysis needs, and the steps that make that analysis."""

    bank: Bank
    observed: Observed
    forms: Mapping[str, Form]
    wording: WordingSettings
    review: Review
    public_names: dict[str, str] | None  # by id; None unless the copy is redacted
    takers: Mapping[str, Mask]  # by form, who took it, as in `_CoveredResponses`
    in_no_form: frozenset[str]  # the ids of the answered items that are in nobody's form
    histories: Mapping[str, History]  # by scale
    part: _CoveredResponses | None
    is_a_new_test: bool  # whether the selection is a new test, made of the accepted items

    def scale(self, members: Sequence[Item]) -> tuple[ScaleAnalysis | None, dict[str, ItemResult]]:
        """Return a scale's analysis, or None if no item has parameters, and its items' results by their ids."""
        if all(item.unestimated for item in members):
            return None, {item.id: self._result(item, None) for item in members}
        with_drafts, members = members, [item for item in members if not item.is_draft]
        measured = self._measured(members, is_taken_whole=self._is_taken_whole(members))
        curves = {result.item.id: result for result in measured.items}
        results = {item.id: self._result(item, curves.get(item.id)) for item in track(with_drafts, "Interpreting")}
        evidence = self.observed.scales.get(measured.scale.name)
        if evidence and self.public_names:
            evidence = redaction.public_evidence(evidence, self.bank.registry, self.public_names)
        forms = dict(self._forms(members, results))
        is_part = self._is_part(members)
        analysis = replace(
            self._with_items(measured, results),
            observed=evidence,
            forms=forms,
            sittings=self.histories[measured.scale.name].sittings,
            people=self._people_with_all(members),
            passing={} if is_part else measured.passing,
            is_part=is_part,
            sample=self._sample_of_all(members) if forms and not is_part else None,
        )
        return analysis, results

    def _with_items(self, measured: ScaleAnalysis, results: Mapping[str, ItemResult]) -> ScaleAnalysis:
        """Return the scale's analysis with these results, which have verdicts and flags, as its items."""
        return replace(
            measured,
            items=tuple(result for result in results.values() if isinstance(result, ItemAnalysis)),
            everything=tuple(results.values()),
            in_no_form=frozenset(result.item.id for name, result in results.items() if name in self.in_no_form),
        )

    def _counted(self, items: Iterable[Item]) -> set[str]:
        """Return the ids of those items that count in a total."""
        return {item.id for item in items if item.counts and item.id not in self.in_no_form}

    def _is_part(self, members: Sequence[Item]) -> bool:
        """Return whether the selected items are only part of a test: neither the whole scale nor a whole form.

        A selection of the accepted items counts as a whole test.
        """
        whole = self._counted(item for item in self.bank.everything if item.scale == members[0].scale)
        tests = [whole, *(whole & form.ids for form in self.forms.values())]
        return not self.is_a_new_test and self._counted(members) not in tests

    @cached_property
    def _count_in_use(self) -> int:
        return sum(not item.is_out_of_use for item in self.bank.items)

    def _people(self, form: str) -> int | None:
        """Return how many people took a form, or None if nobody did."""
        return int(self.takers[form].sum()) if form in self.takers else None

    def _people_with_all(self, members: Sequence[Item]) -> int | None:
        """Return how many took the whole bank, or a form that has all these items."""
        return sum(self._people(name) or 0 for name in self._forms_with_all(members)) or None

    def _forms_with_all(self, members: Sequence[Item]) -> list[str]:
        """Return the names of the forms that people took and that have all these items. "" is the whole bank."""
        ids = {item.id for item in members if not item.is_out_of_use}
        return [name for name in self.takers if not name or ids <= self.forms[name].ids]

    def _sample(self, members: Sequence[Item], who: Mask | None) -> FormSample | None:
        """Return the statistics of the total on these items. `who` is a mask over the people in `self.part`."""
        if self.part is None or who is None:
            return None
        ids, data = {item.id for item in members}, self.part.data
        return form_sample(ids, members[0].scale, who, as_counted(self.bank, data), data, self._covered_forms)

    def _sample_of_all(self, members: Sequence[Item]) -> FormSample | None:
        """Return the statistics of the people who took all these items, which is everyone if there are no forms."""
        if self.part is None:
            return None
        takers = [self.takers[name] for name in self._forms_with_all(members)] if self.takers else [self.part.who]
        return self._sample(members, np.any(takers, axis=0)[self.part.who]) if takers else None

    def _sample_of_form(self, name: str, members: Sequence[Item]) -> FormSample | None:
        """Return the statistics of the people who took one form."""
        if self.part is None:
            return None
        form = self._covered_forms[name]
        return self._sample(members, form.takers if form.people else who_took(form, self.part.data))

    @cached_property
    def _covered_forms(self) -> dict[str, Form]:
        """The forms, each with its `takers` as a mask over only the people in `self.part`."""
        assert self.part
        takers = {name: people[self.part.who] for name, people in self.takers.items()}
        return {name: Form(form.ids, takers.get(name)) for name, form in self.forms.items()}

    def _result(self, item: Item, measured: ItemAnalysis | None) -> ItemResult:
        """Return an item's verdicts, flags, history and decisions. `measured` has its curves, if it has any."""
        registry, evidence = self.bank.registry, self.observed.items.get(item.id)
        uses = tuple(self.histories[item.scale].uses.get(item.id, ()))
        result: ItemResult
        if measured:
            result = interpret(
                self._flag_if_unanswered(replace(measured, item=item, history=uses)), registry, self.wording, evidence
            )
        else:
            result = explain(item, self.bank.scales[item.scale], evidence)
        without_responses = partial(flags_without_responses, result, registry)
        if self.public_names:
            result = redaction.redact(result, self.public_names, registry)
            uses = tuple(use._replace(edited=()) for use in uses)
        return self.review.applied_to(with_history(result, uses), item.id, without_responses)

    def _measured(self, members: Sequence[Item], is_taken_whole: bool) -> ScaleAnalysis:
        """Return the scale's analysis for these items, with curves and, if `is_taken_whole`, a score table."""
        scale, registry = self.bank.scales[members[0].scale], self.bank.registry
        members = [replace(item, status="pretest") if item.id in self.in_no_form else item for item in members]
        measured = measure(members, scale, self.bank.cutoffs, registry)
        return with_score_table(measured, Totals(members, scale, registry)) if is_taken_whole else measured

    def _is_taken_whole(self, members: Sequence[Item]) -> bool:
        """Return whether people take all these items as one test, so that a total has a meaning.

        This is decided from the forms, the responses or the sittings. Without any of those, a list of more than
        LONGEST_TEST items is assumed to be an item pool, and not a test.
        """
        ids = self._counted(members)
        if any(ids <= form.ids for form in self.forms.values()):
            return True
        evidence = self.observed.scales.get(members[0].scale)
        if evidence is None and self.bank.sittings:
            return any(ids <= sitting.items.keys() for sitting in self.bank.sittings)
        if evidence is None:
            return sum(not item.is_out_of_use for item in members) <= LONGEST_TEST
        return bool(evidence.complete >= evidence.n / 2) and ids <= self.observed.items.keys()

    def _forms(self, members: Sequence[Item], by_id: Mapping[str, ItemResult]) -> Iterator[tuple[str, ScaleAnalysis]]:
        """Yield the name and the analysis of each form's items on this scale.

        A form is skipped if the selection omits some of its items, or if its analysis would repeat the scale's.
        """
        scale, selected = members[0].scale, {item.id for item in members}
        left_out = {item.id for item in self.bank.everything if item.scale == scale and not item.is_draft} - selected
        for name, form in self.forms.items():
            form_items = [item for item in members if item.id in form.ids]
            has_all = all(item.id in form.ids or item.is_out_of_use for item in members)
            is_the_selection = has_all and (left_out or form.people)
            has_curves = not all(item.unestimated for item in form_items)
            if form.ids.isdisjoint(left_out) and has_curves and not is_the_selection:
                measured = self._measured(form_items, is_taken_whole=True)
                measured = self._with_items(measured, {item.id: by_id[item.id] for item in form_items})
                yield name, replace(measured, people=self._people(name), sample=self._sample_of_form(name, form_items))

    def _flag_if_unanswered(self, result: ItemAnalysis) -> ItemAnalysis:
        """Return `result`, with a flag if responses were given but nobody answered this item."""
        record = self.observed.record
        if record is None or result.item.id in self.observed.items or result.item.is_out_of_use:
            return result
        is_a_pool = len(self.observed.items) < self._count_in_use / 2
        return replace(result, flags=(no_responses(result.item, record.noted(SPARE_COLUMNS).names, is_a_pool),))
