"""Build the chapter on the correlations between scales."""

from icc_report import Analysis, Chapter, Paragraph, Table
from icc_report.toolkit import _, scale_title, sentences

MOST_PAIRS = 10  # in a list
MATRIX_SIZES = range(4, 11)  # numbers of scales. Fewer have at most three pairs, and more do not fit across a page


def chapter(analysis: Analysis) -> Chapter:
    """Return the chapter, with a matrix or a list of the strongest pairs. It is empty if there are no correlations."""
    title = _("Correlations between the scales")
    if not analysis.correlations:
        return Chapter("correlations", title, [])
    named = {name for pair in analysis.correlations for name in (pair.first, pair.second)}
    titles = {each.scale.name: scale_title(each) for each in analysis.scales if each.scale.name in named}
    table = _matrix(analysis, titles) if len(titles) in MATRIX_SIZES else _strongest(analysis, titles)
    return Chapter("correlations", title, [Paragraph(_what_is_correlated(analysis), "intro"), table])


def _what_is_correlated(analysis: Analysis) -> str:
    """Return the introduction, which says what was correlated and among how many people."""
    sizes = [pair.n for pair in analysis.correlations]
    fewest, most = f"{min(sizes):,}", f"{max(sizes):,}"
    text = _(
        "These are Pearson’s correlations of the total scores, among the {people} people who have a score on every "
        "item of both scales.",
        people=most if fewest == most else _("{low} to {high}", low=fewest, high=most),
    )
    is_reversed = any(result.item.reverse for result in analysis.everything)
    return sentences([text, _("Reversed items were reverse-scored first.") if is_reversed else ""])


def _matrix(analysis: Analysis, titles: dict[str, str]) -> Table:
    """Return the lower triangle of the correlation matrix, with the scales numbered as in a paper."""
    values = {frozenset((pair.first, pair.second)): pair.correlation for pair in analysis.correlations}
    names = list(titles)
    rows = []
    for index, name in enumerate(names):
        earlier = [values.get(frozenset((name, other))) for other in names[:index]]
        rows.append([f"{index + 1}. {titles[name]}", *earlier, *[""] * (len(names) - 1 - index)])
    return Table([_("Scale"), *map(str, range(1, len(names)))], rows)


def _strongest(analysis: Analysis, titles: dict[str, str]) -> Table:
    """Return a table of the pairs of scales with the strongest correlations."""
    pairs = sorted(analysis.correlations, key=lambda pair: -abs(pair.correlation))
    rows = [(titles[pair.first], titles[pair.second], pair.correlation) for pair in pairs[:MOST_PAIRS]]
    caption = _("The {shown} strongest of {n} pairs", shown=MOST_PAIRS, n=f"{len(pairs):,}")
    return Table(
        [_("Scale"), _("Paired with"), _("Correlation")], rows, caption if pairs[MOST_PAIRS:] else "", text_columns=2
    )
