"""The chapter on how several scales go together."""

from icc_report import Analysis, Chapter, Paragraph, Table
from icc_report.toolkit import _, scale_title, sentences

MOST_PAIRS = 10  # in a list
IN_A_MATRIX = range(4, 11)  # scales; fewer have only three pairs, and more do not fit a page's width


def chapter(analysis: Analysis) -> Chapter:
    title = _("How the scales go together")
    if not analysis.correlations:
        return Chapter("correlations", title, [])
    named = {name for pair in analysis.correlations for name in (pair.first, pair.second)}
    titles = {each.scale.name: scale_title(each) for each in analysis.scales if each.scale.name in named}
    table = _matrix(analysis, titles) if len(titles) in IN_A_MATRIX else _strongest(analysis, titles)
    return Chapter("correlations", title, [Paragraph(_what_is_correlated(analysis), "intro"), table])


def _what_is_correlated(analysis: Analysis) -> str:
    sizes = [pair.n for pair in analysis.correlations]
    fewest, most = f"{min(sizes):,}", f"{max(sizes):,}"
    text = _(
        "These are Pearson’s correlations of the total scores, among the {people} people who have a score on every "
        "item of both scales.",
        people=most if fewest == most else _("{low} to {high}", low=fewest, high=most),
    )
    is_reversed = any(result.item.reverse for result in analysis.everything)
    return sentences([text, _("Reversed items count as reversed.") if is_reversed else ""])


def _matrix(analysis: Analysis, titles: dict[str, str]) -> Table:
    """Return the lower triangle, with the scales numbered as in a paper."""
    values = {frozenset((pair.first, pair.second)): pair.correlation for pair in analysis.correlations}
    names = list(titles)
    rows = []
    for place, name in enumerate(names):
        earlier = [values.get(frozenset((name, other))) for other in names[:place]]
        rows.append([f"{place + 1}. {titles[name]}", *earlier, *[""] * (len(names) - 1 - place)])
    return Table([_("Scale"), *map(str, range(1, len(names)))], rows)


def _strongest(analysis: Analysis, titles: dict[str, str]) -> Table:
    pairs = sorted(analysis.correlations, key=lambda pair: -abs(pair.correlation))
    rows = [(titles[pair.first], titles[pair.second], pair.correlation) for pair in pairs[:MOST_PAIRS]]
    caption = _("The {shown} strongest of {n} pairs", shown=MOST_PAIRS, n=f"{len(pairs):,}")
    return Table([_("Scale"), _("With"), _("Correlation")], rows, caption if pairs[MOST_PAIRS:] else "", text_columns=2)
