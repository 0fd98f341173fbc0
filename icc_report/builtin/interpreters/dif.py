"""Flag differential item functioning (DIF): people of equal ability do differently, depending on their group."""

from collections.abc import Iterator

from icc_report import Flag, Interpreter, ItemAnalysis, Lines
from icc_report.builtin.statistics.fairness.comparisons import CUTOFFS
from icc_report.toolkit import N_, Z_95, Dif, _, decimal, ngettext, p_value, sentences

DELTAS_PER_EFFECT = 6  # the limits of the classes are about 6 times as large in delta as in effect size
LARGEST_SIZE = 4  # a cap, so that the strength of the evidence orders flags only within their class


def interpret(result: ItemAnalysis) -> Iterator[Flag]:
    """Yield a flag for each comparison of groups in which the item shows DIF."""
    assert result.observed is not None
    for dif in result.observed.dif:
        if dif.is_flagged:
            yield _flag(result, dif)


def _flag(result: ItemAnalysis, dif: Dif) -> Flag:
    """Return the DIF flag for one pair of groups. It asks for review only in class C or CC, and is otherwise a note."""
    parts = [_difference_sentence(result, dif) if dif.differs else "", _crossing_sentence(dif) if dif.crosses else ""]
    if dif.tentative:
        parts.append(_("With only {n} people in one group, this is tentative.", n=min(dif.n_reference, dif.n_focal)))
    if dif.is_large:
        title, severity = _("Large difference between groups"), 80
    elif dif.differs:
        title, severity = _("Difference between groups"), 55
    else:
        title, severity = _("Groups’ curves cross"), 45
    return Flag(
        "dif",
        "review" if dif.is_large else "note",
        sentences(parts),
        _(
            "A difference by “{column}” is not proof of bias. Read the item for anything that one group would "
            "know better.",
            column=dif.column,
        ),
        title=title,
        severity=severity + evidence_strength(dif),
        family="dif",
        lines=_lines(dif),
    )


def evidence_strength(dif: Dif) -> float:
    """Return a number that ranks DIF findings by the strength of their evidence.

    A tentative finding, which is one from a small group, ranks below every finding that is not tentative. Apart from
    that, findings rank by the smallest absolute effect in their 95% interval.
    """
    effect, se = effect_of(dif)
    at_least = (abs(effect) - Z_95 * se) * (DELTAS_PER_EFFECT if dif.delta is None else 1)
    return min(max(at_least, 0), LARGEST_SIZE) + (0 if dif.tentative else LARGEST_SIZE + 1)


def _difference_sentence(result: ItemAnalysis, dif: Dif) -> str:
    """Return the sentence that says which group the item favours, and by how much."""
    ahead, behind = (dif.focal, dif.reference) if dif.favours == "focal" else (dif.reference, dif.focal)
    groups = {"column": dif.column, "ahead": ahead, "behind": behind}
    if dif.delta is None:
        return _(
            "By “{column}”, it favours “{ahead}”: among people of equal ability, they score {marks} marks more than "
            "“{behind}”.",
            marks=decimal(abs(dif.difference)),
            **groups,
        )
    return _(
        "By “{column}”, it favours “{ahead}”: among people of equal ability, they get it right {points} more often "
        "than “{behind}”.",
        points=difference_in_words(result, dif),
        **groups,
    )


def difference_in_words(result: ItemAnalysis, dif: Dif) -> str:
    """Return the difference in words: in percentage points if the item has two scores, and otherwise in marks."""
    if dif.delta is None:
        return _("{marks} marks", marks=decimal(abs(dif.difference)))
    marks = result.item.worth(2)
    return percentage_points(dif.difference / (marks[-1] - marks[0]))


def percentage_points(gap: float) -> str:
    """Return the size of a difference between two proportions, such as "12 percentage points"."""
    return ngettext("{n} percentage point", "{n} percentage points", int(decimal(100 * abs(gap), 0)))


def favoured_groups(dif: Dif) -> dict[str, str]:
    """Return the groups that crossing curves favour at low and at high ability, under the keys `low` and `high`."""
    low, high = (dif.focal, dif.reference) if (dif.gap_low or 0) > 0 else (dif.reference, dif.focal)
    return {"low": low, "high": high}


def _crossing_sentence(dif: Dif) -> str:
    """Return the sentence for an item that favours one group at low ability and the other group at high ability."""
    return _(
        "By “{column}”, the curves cross: it favours “{low}” by {below} at low ability, and “{high}” by {above} at "
        "high.",
        column=dif.column,
        below=percentage_points(dif.gap_low or 0),
        above=percentage_points(dif.gap_high or 0),
        **favoured_groups(dif),
    )


def _lines(dif: Dif) -> Lines | None:
    """Return the chart of both groups' results against θ, or None if there are no points to draw."""
    if not dif.points:
        return None
    theta, reference, focal = zip(*dif.points, strict=True)
    return Lines(
        _("Each group’s results, at equal ability"),
        theta,
        {dif.reference: reference, dif.focal: focal},
        sentences([_sizes_sentence(dif), _effect_sentence(dif)]),
    )


def _sizes_sentence(dif: Dif) -> str:
    """Return the sentence that names the two groups and gives their sizes."""
    return _(
        "{column}: {focal} ({n_focal} people) against {reference} ({n_reference}).",
        column=dif.column,
        focal=dif.focal,
        reference=dif.reference,
        n_focal=f"{dif.n_focal:,}",
        n_reference=f"{dif.n_reference:,}",
    )


def _effect_sentence(dif: Dif) -> str:
    """Return the sentences that give the DIF effect, its 95% interval, its class (A, B or C) and its χ² test."""
    effect, se = effect_of(dif)
    return _(
        "{name} {effect}, with a 95% interval of {low} to {high}; class {grade}. χ²(1) = {chi_square}, {p}.",
        name=_("Effect size") if dif.delta is None else _("Delta"),
        effect=decimal(effect),
        low=decimal(effect - Z_95 * se),
        high=decimal(effect + Z_95 * se),
        grade=dif.class_,
        chi_square=decimal(dif.chi_square, 1),
        p=p_value(dif.p),
    )


def effect_of(dif: Dif) -> tuple[float, float]:
    """Return the effect that decides the DIF class, and its standard error.

    The effect is the Mantel-Haenszel delta for an item with two scores, and otherwise the effect size.
    """
    return (dif.effect_size or 0, dif.effect_se or 0) if dif.delta is None else (dif.delta, dif.delta_se or 0)


INTERPRETER = Interpreter(
    "dif",
    interpret,
    cutoffs=CUTOFFS,
    needs_responses=True,
    flags={
        "dif": N_(
            "The DIF class is C or CC. It is a note if the class is B or BB, or if the curves cross by at least "
            "{crossing} and beyond chance. The result is tentative if a group has under {tentative} people, and a "
            "group of under {smallest} is not compared."
        )
    },
)
