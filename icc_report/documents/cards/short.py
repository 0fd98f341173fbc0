"""Build the short card, which an item gets if it has responses and no problem that needs a reader's attention."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from icc_report.core.evidence import ItemEvidence
from icc_report.core.item_results import TRAITS, ItemAnalysis
from icc_report.core.plugins.hooks import Statistic, Verdict
from icc_report.documents.cards.evidence import option_label, statistic_phrases
from icc_report.support.language import percent

SHOWN = ("n", "mean", "percent_correct", "frequencies")  # the built-in statistics on a short card
FIRST_SENTENCE = re.compile(r".*?(\.\s|。|$)", re.DOTALL)


class ShortCard(NamedTuple):
    """The text of a short card, and the details that the web page hides until the reader opens them."""

    responses: list[str]  # each option's share, or else the mean
    verdicts: list[Verdict]  # each cut to its first sentence
    details: list[Verdict]  # the same verdicts, with their remaining sentences


def is_sound(result: ItemAnalysis) -> bool:
    """Return whether an item has responses and no problem that needs a reader's attention.

    The result is false if the item has a flag for review, a flag with a chart, or earlier sittings. It is also false if
    the reviewers disagree, or if their decisions are all out of date.
    """
    has_a_finding = any(flag.level == "review" or flag.lines for flag in result.flags)
    return bool(result.observed) and not (has_a_finding or result.is_unsettled or result.history)


def short_card(result: ItemAnalysis, verdicts: Sequence[str], statistics: Sequence[Statistic]) -> ShortCard:
    """Return what a short card shows of these verdicts and statistics.

    A built-in verdict is cut to its first sentence. Plugins' verdicts and statistics are shown in full.
    """
    evidence = result.observed
    assert evidence
    built_in = ("n",) if evidence.options else SHOWN
    shown = [each for each in statistics if each.name in built_in or each.name in evidence.extra]
    kept, details = [], []
    for name in verdicts:
        verdict = result.verdicts[name]
        first = FIRST_SENTENCE.match(verdict.text)
        end = first.end() if first and name in TRAITS else len(verdict.text)
        kept.append(replace(verdict, text=verdict.text[:end].strip().replace(" = ", "\xa0=\xa0")))
        if rest := verdict.text[end:].strip():
            details.append(replace(verdict, text=rest))
    return ShortCard([*_shares(evidence), *statistic_phrases(evidence, shown)], kept, details)


def _shares(evidence: ItemEvidence) -> list[str]:
    """Return a phrase for each option, with the share of people who chose it."""
    return [f"{option_label(option)}:\xa0{percent(option.share)}" for option in evidence.options]
