"""One item's card and index row."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from icc_report.analysis.results import ItemAnalysis
from icc_report.bank.items import keyed_labels
from icc_report.bank.types import Item, meta_text
from icc_report.hooks import Flag, Verdict
from icc_report.irt.grid import PER_SD, TABLE
from icc_report.language import NOTHING, _, decimal, percent
from icc_report.progress import track
from icc_report.render.charts.card_curves import Drawing, draw_cards
from icc_report.render.view import numbers
from icc_report.render.view.evidence import EvidenceView, evidence_view

POINTER = slice(None, None, PER_SD // 4)  # the chart's points at which values show under the pointer
SHORT_OPTIONS = 90  # characters that fit on one line


class Option(NamedTuple):
    label: str
    text: str
    is_key: bool


@dataclass(slots=True)
class Card:
    result: ItemAnalysis
    item: Item
    anchor: str
    tags: list[str]
    options: list[Option]
    options_fit_a_line: bool
    meta: list[tuple[str, str]]
    parameters: list[str]
    facts: list[str]
    verdicts: list[tuple[Verdict, str]]  # each with its printed number
    flags: Sequence[Flag]
    status: str  # review, note, or empty
    expected: str
    drawing: Drawing
    alt: str
    information_label: str
    table: list[tuple[str, list[str]]]
    pointer_values: str
    evidence: EvidenceView | None


def anchor(item_id: str) -> str:
    """A link to an item that stays the same as the bank changes."""
    return "item-" + re.sub(r"[^\w.-]", lambda match: f"~{ord(match[0]):x}~", item_id)


def model_name(name: str) -> str:
    return name.upper() if re.fullmatch(r"\w{2,3}m?", name) else _(name.capitalize())


def scale_cards(results: Sequence[ItemAnalysis]) -> list[Card]:
    """The cards of items that share a scale."""
    population = results[0].scale.population
    ticks = [population.tick(z) for z in range(-3, 4)]
    unit = numbers.information_unit(population)
    information = numbers.information_label("I", population) if population.magnitude else _("Info")
    cards = []
    for result, drawing in zip(track(results, "Drawing"), draw_cards(results), strict=True):
        item, curves = result.item, result.curves
        shown = curves.probabilities[curves.maximum == 1 :]
        values = np.vstack([shown, curves.information * unit])
        labels = ["P"] if curves.maximum == 1 else [f"P({score})" for score in range(len(shown))]
        rows = [list(map(numbers.compact, row)) for row in values[:, TABLE].tolist()]
        keys = keyed_labels(item.key, item.options) if item.options else []
        expected = NOTHING if curves.expected_percent is None else percent(curves.expected_percent / 100)
        meta = [(_("Key"), item.key)] if item.key and not keys else []
        meta += [(_("Scores of the categories"), ", ".join(map(str, item.scores)))] if item.scores else []
        cards.append(
            Card(
                result=result,
                item=item,
                anchor=anchor(item.id),
                tags=[tag for tag in (item.scale, item.topic, model_name(item.model)) if tag],
                options=[Option(label, text, label in keys) for label, text in item.options.items()],
                options_fit_a_line=sum(len(text) + 8 for text in item.options.values()) <= SHORT_OPTIONS,
                meta=meta + [(name, meta_text(value)) for name, value in item.meta.items()],
                parameters=parameters(result),
                facts=_facts(result, expected),
                verdicts=[(v, "" if v.number is None else decimal(v.number)) for v in result.verdicts.values()],
                flags=result.flags,
                status="review" if result.needs_review else "note" if result.flags else "",
                expected=expected,
                drawing=drawing,
                alt=_("Curves of item {id}; the table below gives their values.", id=item.id),
                information_label=_("Info"),
                table=[("θ", ticks), *zip([*labels, information], rows, strict=True)],
                pointer_values=str((values[:, POINTER] * 100).round().astype(int).tolist()).replace(" ", ""),
                evidence=evidence_view(result),
            )
        )
    return cards


def parameters(result: ItemAnalysis) -> list[str]:
    item, population = result.item, result.scale.population

    def with_error(value: float, error: float | None) -> str:
        bracket = "" if error is None else f"\xa0({numbers.parameter(error, population)})"
        return numbers.parameter(value, population) + bracket

    printed = []
    for name, value in item.parameters.items():
        error = item.se.get(name)
        pairs = zip(value, error or [None] * len(value), strict=True) if isinstance(value, tuple) else [(value, error)]
        printed.append(f"{_(name)}\xa0=\xa0" + ", ".join(with_error(*pair) for pair in pairs))
    return printed


def _facts(result: ItemAnalysis, expected: str) -> list[str]:
    curves, population = result.curves, result.scale.population
    facts = []
    if curves.expected_percent is not None:
        if curves.maximum == 1:
            facts.append(_("Expected correct: {share}", share=expected))
        else:
            facts.append(_("Expected score: {share} of the maximum", share=expected))
    if curves.peak_theta is not None:
        facts.append(_("Most informative at θ = {theta}", theta=population.show(curves.peak_theta)))
    return facts
