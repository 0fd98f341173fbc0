"""Flag a key that may be wrong, and distractors that almost nobody chose."""

import math
from collections.abc import Iterator

from icc_report import Flag, ItemAnalysis
from icc_report.builtin.interpreters.chance import chance_flag
from icc_report.builtin.interpreters.consistency import BEYOND_CHANCE
from icc_report.builtin.interpreters.second_answer import second_answer_flag
from icc_report.internal import ItemEvidence, advice_to_check_option, keyed_labels
from icc_report.toolkit import CURVE, OptionEvidence, _, listing, percent

SIGNIFICANT_LEAD = 1.96
FEWEST_CHOOSERS = 3
# The evidence for a rival option is its margin in popularity plus twice its lead in correlation, both in standard
# errors. The simulation in benchmarks/findings.py shows what these limits find and how often they are wrong.
RIVAL_EVIDENCE, LOWEST_LEAD = 2, -0.5
FEWEST_TO_FIND_UNUSED = 20
RELIABLE_REST = 0.5  # below this alpha, the other items hardly show who is strong, and sound items look like guesses


def key_flags(result: ItemAnalysis, evidence: ItemEvidence) -> Iterator[Flag]:
    """Yield the flags for a wrong key, a second right answer or blind guessing, and a note on unused distractors."""
    yield from filter(None, _causes(result, evidence))
    yield from _unused_option_flags(result, evidence)


def _causes(result: ItemAnalysis, evidence: ItemEvidence) -> list[Flag | None]:
    """Return the flags for the likely causes of an item's pattern of choices. An entry is None if it does not apply."""
    wrong_key = _wrong_key_flag(evidence)
    if evidence.alpha_without is not None and evidence.alpha_without < RELIABLE_REST:
        return [wrong_key]
    # If the key hardly discriminates, it is more likely to be wrong than to be one of two right answers.
    key_discriminates = (evidence.item_rest or 0) >= result.cutoffs["evidence"].limits["weak"]
    if (key_discriminates or not wrong_key) and (second := second_answer_flag(evidence)):
        is_key_proven = (evidence.item_rest or 0) * math.sqrt(evidence.n) > BEYOND_CHANCE
        return [second] if is_key_proven else [second, wrong_key]
    if wrong_key and wrong_key.code == "possible-miskey":
        return [wrong_key]
    return [wrong_key, chance_flag(result, evidence)]


def _wrong_key_flag(evidence: ItemEvidence) -> Flag | None:
    """Return a flag if a distractor correlates significantly better than the key, or passes `_is_a_rival`."""
    candidates = [
        option
        for option in evidence.options
        if option.lead is not None and (option.rest or 0) > 0 and option.n >= FEWEST_CHOOSERS
    ]
    if proven := [option for option in candidates if (option.lead or 0) > SIGNIFICANT_LEAD]:
        return _miskey_flag(max(proven, key=lambda option: option.lead or 0), evidence)
    if likely := [option for option in candidates if _is_a_rival(option, evidence)]:
        return _rival_flag(likely[0], evidence)
    return None


def _is_a_rival(option: OptionEvidence, evidence: ItemEvidence) -> bool:
    """Return whether an option is so popular, and correlates so well, that it may be the right answer.

    On a hard item, the wrong answers are spread over the distractors. With a wrong key, one option gets most of them.
    """
    others = [other.n for other in evidence.options if other is not option and other.lead is not None]
    runner_up = max([_key_count(evidence), *others])
    margin, lead = (option.n - runner_up) / math.sqrt(option.n + runner_up), option.lead or 0
    return margin > 0 and lead > LOWEST_LEAD and margin + 2 * lead > RIVAL_EVIDENCE


def _key_count(evidence: ItemEvidence) -> int:
    """Return how many people chose the key."""
    return sum(option.n for option in evidence.options if option.is_key)


def _shares(option: OptionEvidence, evidence: ItemEvidence) -> dict[str, str]:
    """Return the option's label, and the percentages of people who chose it and who chose the key, for a message."""
    return {"option": option.label, "share": percent(option.share), "keyed": percent(_key_count(evidence) / evidence.n)}


def _flag(code: str, title: str, text: str, option: OptionEvidence, severity: float) -> Flag:
    """Return a flag that suggests `option` as the key."""
    severity += math.tanh((option.lead or 0) / 10)
    advice = advice_to_check_option(option.label)
    return Flag(code, "review", text, advice, title=title, severity=severity, family=CURVE, suggested_key=option.label)


def _miskey_flag(option: OptionEvidence, evidence: ItemEvidence) -> Flag:
    text = _(
        "Stronger examinees prefer option {option} to the key. Of all examinees, {share} chose it and {keyed} the key.",
        **_shares(option, evidence),
    )
    return _flag("possible-miskey", _("Possible miskey"), text, option, 95)


def _rival_flag(option: OptionEvidence, evidence: ItemEvidence) -> Flag:
    text = _(
        "More chose option {option} ({share}) than the key ({keyed}), and they did about as well or better on the "
        "other items. That suggests a wrong key, but does not prove it.",
        **_shares(option, evidence),
    )
    return _flag("rival-option", _("An option rivals the key"), text, option, 93)


def _unused_option_flags(result: ItemAnalysis, evidence: ItemEvidence) -> Iterator[Flag]:
    """Yield a note if almost nobody chose one of the distractors."""
    limit = result.cutoffs["evidence"].limits["unused"]
    wrong = result.item.options.keys() - keyed_labels(result.item.key, result.item.options)
    distractors = [option for option in evidence.options if option.label in wrong and not option.is_key]
    unused = [option.label for option in distractors if option.share < limit]
    if unused and evidence.n >= FEWEST_TO_FIND_UNUSED:
        yield Flag(
            "unused-option",
            "note",
            _("Fewer than {share} chose option {options}.", share=percent(limit), options=listing(unused)),
            _("A wrong option that tempts nobody can be rewritten or dropped."),
            title=_("Unused option"),
            family=CURVE,
        )
