"""Build the document that describes a linking.

The document says that an item's stem, options or key changed, but never quotes them, because they may be secret.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial

from icc_report.analysis.linking.constants import Constants
from icc_report.analysis.linking.link import Linking, ScaleLink
from icc_report.core.bank import Bank
from icc_report.core.blocks import Block, Cell, Chapter, Document, Heading, Number, Paragraph, Table
from icc_report.core.items import ITEM_FIELDS
from icc_report.documents.link_words import METHOD_TITLES, both_ids
from icc_report.documents.linking.charts import anchor_charts, drift_charts, left_out_charts, parameter_pairs
from icc_report.documents.linking.data import linking_data, linking_sheets, traits_of
from icc_report.support.language import (
    NO_VALUE_DASH,
    _,
    brief,
    decimal,
    listing,
    ngettext,
    percent,
    rounded,
    sentences,
    some_of,
)

# A safe link needs at least 5 anchors, and also either a fifth of the items or 20 anchors.
FEWEST_ANCHORS, SMALLEST_SHARE, ENOUGH_ANCHORS = 5, 0.2, 20
MOST_DESCRIBED = 3


def linking_document(linking: Linking, language: str) -> Document:
    """Return the document of a linking, without its empty chapters."""

    def by_scale(anchor: str, title: str, blocks_of: Callable[[ScaleLink], Iterator[Block]]) -> Chapter:
        blocks: list[Block] = []
        for link in linking.scales:
            if own := list(blocks_of(link)):
                blocks += [Heading(link.scale.name), *own] if len(linking.scales) > 1 else own
        return Chapter(anchor, title, blocks)

    chapters = [
        by_scale("opening", _("Summary"), partial(_opening, linking)),
        by_scale("constants", _("The constants"), partial(_constants, linking)),
        by_scale("drift", _("Anchors that drifted"), partial(_drift, linking)),
        by_scale("left-out", _("Items that were left out"), partial(_left_out, linking)),
        by_scale("anchors", _("The anchors"), partial(_anchors, linking)),
        by_scale("equating", _("Equivalent totals"), _equating),
        Chapter("method", _("Method"), list(_method())),
    ]
    return Document(
        "linking",
        _title(linking),
        language,
        [chapter for chapter in chapters if chapter.blocks],
        data=partial(linking_data, linking, language),
        sheets=partial(linking_sheets, linking),
        subtitle=_("Linking"),
    )


def _title(linking: Linking) -> str:
    def name(bank: Bank, unnamed: str) -> str:
        if bank.title and linking.new.title != linking.old.title:
            return bank.title
        return bank.path.name if bank.path else unnamed

    new, old = name(linking.new, _("The new bank")), name(linking.old, _("the old bank"))
    return _("{new}, on the scale of {old}", new=new, old=old)


def _opening(linking: Linking, link: ScaleLink) -> Iterator[Block]:
    """Yield the summary of one scale's link: the formula, the two populations, any warnings and the cut scores."""
    A, B = link.constants
    old, linked = link.old_scale.population, link.scale.population
    formula = f"{decimal(A, 3)} × θ {'−' if B < 0 else '+'} {decimal(abs(B), 3)}"
    how = ngettext(
        "By the {method} method with {n} anchor, a θ of the new bank is {formula} on the old scale.",
        "By the {method} method with {n} anchors, a θ of the new bank is {formula} on the old scale.",
        len(link.anchors),
        method=_(METHOD_TITLES[linking.method]),
        formula=formula,
    )
    who = _(
        "On that scale, the new population has a mean of {mean} and an SD of {sd}; the old has {old_mean} and "
        "{old_sd}.",
        mean=old.show(linked.mean),
        sd=old.show(linked.sd),
        old_mean=old.show(old.mean),
        old_sd=old.show(old.sd),
    )
    yield Paragraph(sentences([how, who]), "opening")
    if alerts := list(link_warnings(link)):
        yield from (Paragraph(alert, "alert") for alert in alerts)
    else:
        yield Paragraph(_("No anchor that was used has drifted."), "opening")
    if link.excluded:
        left_out = _("Left out as asked: {items}.", items=_named(link, link.excluded))
        yield Paragraph(sentences([left_out, *_effects(link, linking.with_excluded.get(link.scale.name))]))
    if link.standards:
        if not link.new_scale.cut_scores:
            yield Paragraph(_("The new bank takes over the old one’s cut scores."))
        rows = [
            [each.name, _totals(each.old_totals), _totals(each.new_totals), old.show(each.theta)]
            for each in link.standards
        ]
        head = [_("Cut score"), _("Old total"), _("New total"), "θ"]
        yield Table(head, rows, _("The totals that keep the old standards"))


def _named(link: ScaleLink, ids: Iterable[str]) -> str:
    """Return a list of items as text, each with its old id if that differs."""
    return some_of([both_ids(name, link.old_ids[name]) for name in ids])


def _effects(link: ScaleLink, with_all: ScaleLink | None) -> Iterator[str]:
    """Yield sentences on how excluding items changed the population's mean and the total for each cut score."""
    if with_all is None:
        return
    before, after = _mean(link, with_all.constants), _mean(link, link.constants)
    if before != after:
        yield _("That moved the new population’s mean from {before} to {after}.", before=before, after=after)
    else:
        yield _("That left the new population’s mean at {after}.", after=after)
    for was, now in zip(with_all.standards, link.standards, strict=True):
        before, after = _totals(was.new_totals), _totals(now.new_totals)
        if before != after:
            yield _("The total for “{name}” moved from {before} to {after}.", name=now.name, before=before, after=after)
        elif now.new_totals:
            yield _("The total for “{name}” is {after} either way.", name=now.name, after=after)


def _totals(by_form: Mapping[str, float]) -> str:
    """Return the total that reaches a cut score, as text. If the bank has forms, give the total on each form."""
    named = [f"{form}: {brief(rounded(total))}" for form, total in by_form.items() if form]
    return "; ".join(named or [brief(rounded(total)) for total in by_form.values()]) or NO_VALUE_DASH


def link_warnings(link: ScaleLink) -> Iterator[str]:
    """Yield a warning for each reason to doubt a link."""
    if link.collapsed:
        yield sentences(_collapsed(link))
    show = link.old_scale.population.show
    for standard in link.standards:
        if standard.own_theta is not None:
            yield _(
                "The new bank’s own cut score “{name}” differs from the old one: θ = {own}, against {theta}. To keep "
                "the old standards, remove the new bank’s cut scores and link again.",
                name=standard.name,
                own=show(standard.own_theta),
                theta=show(standard.theta),
            )
    count = len(link.anchors)
    if count < FEWEST_ANCHORS or count < min(SMALLEST_SHARE * link.size, ENOUGH_ANCHORS):
        yield _(
            "There are too few anchors for a safe link: {count} of {size} items. The usual advice is at least a fifth "
            "of the items or 20 anchors, and never fewer than 5.",
            count=count,
            size=f"{link.size:,}",
        )
    if drifted := link.drifted[len(link.collapsed) :]:
        found = ngettext(
            "{items} has drifted, and is still an anchor.",
            "{items} have drifted, and are still anchors.",
            len(drifted),
            items=_named(link, drifted),
        )
        yield sentences([found, _effect_of_drift(link)])
    for fields in dict.fromkeys(anchor.edited for anchor in link.anchors if anchor.edited):
        yield _(
            "Edited since the old bank ({fields}): {items}. An edited item may not be the same item; if in doubt, "
            "exclude it.",
            fields=listing([_(ITEM_FIELDS[name].title) for name in fields]),
            items=_named(link, (anchor.id for anchor in link.anchors if anchor.edited == fields)),
        )
    slopes = parameter_pairs(link)["discrimination"]
    if sign_changed := [anchor.id for anchor, (was, now) in zip(link.anchors, slopes.T, strict=True) if was * now < 0]:
        yield _(
            "The slope has changed its sign in {items}. Check the key in both banks.", items=_named(link, sign_changed)
        )
    if link.unlike:
        yield _(
            "Not anchors, as their number of possible scores differs between the banks: {items}.",
            items=_named(link, link.unlike),
        )
    if link.without_curve:
        yield _("Not anchors, as the new bank has no curve for them: {items}.", items=_named(link, link.without_curve))


def _collapsed(link: ScaleLink) -> Iterator[str]:
    """Yield sentences on the shared items on which everyone now has the same score."""
    yield ngettext(
        "The worst drift is in {items}. Everyone has the same score on it, so it has no curve and is not an anchor.",
        "The worst drift is in {items}. Everyone has the same score on each, so they have no curves and are not "
        "anchors.",
        len(link.collapsed),
        items=_named(link, (each.id for each in link.collapsed)),
    )
    for each in link.collapsed[:MOST_DESCRIBED]:
        yield _(
            "On {id}, everyone scores {share} of the maximum, where the old curve expects {expected}.",
            id=each.id,
            share=percent(each.new[0] / each.top),
            expected=percent(each.expected),
        )


def _mean(link: ScaleLink, constants: Constants) -> str:
    """Return, as text, the new population's mean on the old scale under these constants."""
    return link.old_scale.population.show(constants.A * link.new_scale.population.mean + constants.B)


def _effect_of_drift(link: ScaleLink) -> str:
    """Return the sentence on the new population's mean without the drifted anchors, or "" if it is not known."""
    if link.without_drifted is None:
        return ""
    mean, other = _mean(link, link.constants), _mean(link, link.without_drifted)
    if mean == other:
        return _("Without such anchors, the new population’s mean would still be {mean}.", mean=mean)
    return _(
        "Leaving such anchors out would move the new population’s mean from {mean} to {other}.",
        mean=mean,
        other=other,
    )


def _constants(linking: Linking, link: ScaleLink) -> Iterator[Block]:
    """Yield the table of the constants A and B by each method."""

    def row(title: str, constants: Constants | None) -> list[Cell]:
        return [title, *constants, _mean(link, constants)] if constants else [title, None, None, None]

    used = _(METHOD_TITLES[linking.method])
    rows = [
        row(_("{method} (used)", method=used) if name == linking.method else _(METHOD_TITLES[name]), constants)
        for name, constants in link.methods.items()
    ]
    if link.without_drifted:
        rows.append(row(_("{method}, without the drifted anchors", method=used), link.without_drifted))
    if with_all := linking.with_excluded.get(link.scale.name):
        rows.append(row(_("{method}, with nothing left out", method=used), with_all.constants))
    yield Table([_("Method"), "A", "B", _("New population’s mean")], rows, digits=4)
    if link.items.fixed_unit:
        yield Paragraph(_("Both banks fix their slopes, so A is not estimated."), "note")


def _chart_prefix(linking: Linking, link: ScaleLink) -> str:
    return f"scale-{linking.scales.index(link) + 1}"


def _drift(linking: Linking, link: ScaleLink) -> Iterator[Block]:
    """Yield the advice on the anchors that drifted, and their charts."""
    if charts := list(drift_charts(link, _chart_prefix(linking, link))):
        advice = _(
            "An anchor drifts when it has leaked, has been moved or edited, or is taught differently. Look for such a "
            "cause before you exclude it."
        )
        names = _named(link, link.drifted)
        yield from [Paragraph(sentences([_("Drifted: {items}.", items=names), advice]), "intro"), *charts]


def _left_out(linking: Linking, link: ScaleLink) -> Iterator[Block]:
    """Yield the table and the charts of the items that the user excluded."""
    if link.left_out:
        rows: list[list[Cell]] = [[_named(link, [each.id]), each.gap] for each in link.left_out]
        yield Table([_("Item"), _("Gap")], rows, text_columns=2, digits=3)
        yield from left_out_charts(link, _chart_prefix(linking, link))


def _anchors(linking: Linking, link: ScaleLink) -> Iterator[Block]:
    """Yield the charts and the table of all the anchors."""
    yield from anchor_charts(link, _chart_prefix(linking, link))
    show = link.old_scale.population.show
    rows: list[list[Cell]] = []
    for anchor, traits in zip(link.anchors, traits_of(link), strict=True):
        old_b, new_b, *slopes = traits.values()
        name = both_ids(anchor.id, anchor.old_id)
        name = _("{id} (drifted)", id=name) if anchor.drifted else name
        rows.append([name, Number(decimal(anchor.gap, 3), anchor.gap), show(old_b), show(new_b), *slopes])
    pairs = [
        _("{name}, {when}", name=name, when=when)
        for name in (_("Difficulty"), _("Discrimination"))
        for when in (_("old"), _("new"))
    ]
    yield Table([_("Item"), _("Gap"), *pairs], rows)


def _equating(link: ScaleLink) -> Iterator[Block]:
    """Yield the table that converts each total score on the new items to the equivalent total on the old items."""
    if not link.equating:
        return
    yield Paragraph(
        _("For each total on all the new items, the table gives the total on all the old items that has the same θ."),
        "intro",
    )
    population = link.old_scale.population

    def show(theta: float | None) -> str:
        return population.show(theta if population.is_near(theta) else None)

    rows = [[brief(rounded(row.new_total)), show(row.theta), decimal(row.old_total, 1)] for row in link.equating]
    yield Table([_("New total"), "θ", _("Old total")], rows, text_columns=0, halves=True)


def _method() -> Iterator[Block]:
    """Yield the paragraphs that explain the linking methods and the rule for drift."""
    yield Paragraph(
        _(
            "Anchors are the items that both banks have. A θ on the new scale becomes A × θ + B on the old. Each "
            "location is converted in the same way, and each slope is divided by A. The mean-mean method takes A from "
            "the anchors’ mean slopes, and the mean-sigma method from the spread of their locations. Haebara’s method "
            "brings the anchors’ curves as close together as it can, and Stocking and Lord’s does the same for their "
            "expected total. These two use 161 points over ±4 SD of the old population, with normal weights, and "
            "compare the curves on the old scale only."
        )
    )
    yield Paragraph(
        _(
            "An anchor’s gap is the root mean square difference between its old and new curves, as a share of its top "
            "score. It is measured after Haebara’s link on the anchors that have not drifted. An anchor has drifted "
            "if its gap is over 0.05 and, allowing for the spread of its scores, is far beyond both the median gap "
            "and what the sample sizes would explain. Equivalent totals come from true-score equating. Below the "
            "total that guessing gives, they are converted in proportion."
        )
    )
