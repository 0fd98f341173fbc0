"""Build the tables that have a column for each form: the forms' statistics, and the score for each total."""

from collections import Counter
from collections.abc import Iterator, Mapping

from icc_report import Block, Heading, Paragraph, ScaleAnalysis, Table
from icc_report.builtin.sections.scores import cautions, score_of
from icc_report.internal import LevelCounts, Strong, Units, share_of
from icc_report.toolkit import _, brief, decimal, percent, rounded, sentences, short_labels

FORMS_ACROSS = 7  # the most forms in one table, and the most that a chart's legend names
FORMS_IN_A_HALF = 4  # the most forms in a table that takes half a page's width
MOST_FORMS = 21  # the most forms whose totals are converted, and whose shared items are counted
LONGEST_NAME = 20

Forms = Mapping[str, ScaleAnalysis]
Row = tuple[str, list[str | int | None]]


def comparison_tables(scale: ScaleAnalysis, tests: Forms) -> Iterator[Table]:
    """Yield the tables that compare the forms. The whole scale has a column too, if it is in `tests`."""
    forms = list(tests.values())
    yield from _tables(_("Form"), list(tests), [*_total_rows(forms), *_cut_score_rows(scale, tests)])
    yield from _tables(_("Content"), list(tests), [*_topic_rows(forms), *_shared_item_rows(scale, tests)])


def _tables(title: str, names: list[str], rows: list[Row]) -> Iterator[Table]:
    """Yield tables with a column for each name, at most FORMS_ACROSS in each. Rows with no value are left out."""
    rows = [(label, cells) for label, cells in rows if any(cell is not None for cell in cells)]
    for start in range(0, len(names) if rows else 0, FORMS_ACROSS):
        columns = slice(start, start + FORMS_ACROSS)
        yield Table([title, *names[columns]], [[label, *cells[columns]] for label, cells in rows])


def _decimal_or_none(value: float | None) -> str | None:
    return None if value is None else decimal(value)


def _total_rows(forms: list[ScaleAnalysis]) -> Iterator[Row]:
    """Yield the rows on each form's size, total scores and reliability."""
    samples = [form.sample for form in forms]
    yield _("People"), [form.people or (form.sample and form.sample.n) for form in forms]
    yield _("Items"), [form.item_count for form in forms]
    if any(form.maximum_score != form.item_count for form in forms):
        yield _("Maximum"), [brief(form.maximum_score) if form.maximum_score else None for form in forms]
    yield _("Mean total"), [_decimal_or_none(each and each.mean) for each in samples]
    yield _("SD"), [_decimal_or_none(each and each.sd) for each in samples]
    title = _("Reliability (alpha)") if all(each.is_alpha for each in samples if each) else _("Reliability")
    yield title, [_decimal_or_none(each and each.reliability) for each in samples]
    yield _("Predicted reliability"), [None if form.sample else decimal(form.reliability) for form in forms]
    correlations = [
        _decimal_or_none(form.sample.correlation) if form.sample and not form.forms else None for form in forms
    ]
    yield _("Correlation with the total of all items"), list(correlations)


def _cut_score_rows(scale: ScaleAnalysis, tests: Forms) -> Iterator[Row]:
    """Yield the rows on each cut score: its total, who reached it, and how well it classifies."""
    units, forms = Units(scale.scale), list(tests.values())
    for cut in scale.scale.rising_cuts:
        passing = [form.passing.get(cut) for form in forms]
        yield _("Total for “{cut}”", cut=cut), [each and brief(each.total) for each in passing]
        yield _("Reached “{cut}”", cut=cut), [_reached(scale, name, cut) for name in tests]
        errors = [units.error(form.cuts[cut].standard_error) for form in forms]
        yield _("Standard error at “{cut}” ({units})", cut=cut, units=units.name), list(errors)
        yield _("Accuracy at “{cut}”", cut=cut), [each and percent(each.accuracy) for each in passing]
        yield _("Consistency at “{cut}”", cut=cut), [each and percent(each.consistency) for each in passing]


def _reached(scale: ScaleAnalysis, name: str, cut: str) -> str | None:
    """Return the number and share of the people on one form who reached a cut score, or None if that is not known.

    If `name` is not a form, the people are those who took the whole scale.
    """
    rates = scale.pass_rates
    if rates is None or rates.by_form is None:
        return None

    def is_theirs(counts: LevelCounts) -> bool:
        return counts.name == name if name in scale.forms else counts.name not in scale.forms

    reached = [rates.reached(cut, counts) for counts in rates.by_form.shown if is_theirs(counts)]
    passed, n = sum(each.passed for each in reached), sum(each.n for each in reached)
    with_a_level = n - sum(each.no_level for each in reached)
    return f"{passed:,}\xa0({share_of(passed, n)})" if with_a_level else None


def _topic_rows(forms: list[ScaleAnalysis]) -> Iterator[Row]:
    """Yield a row for each topic, with its number of items on each form."""
    topics = [Counter({topic.name: topic.item_count for topic in form.topics}) for form in forms]
    for topic in dict.fromkeys(name for counts in topics for name in counts if name):
        yield _("Items on {topic}", topic=topic), [counts[topic] for counts in topics]


def _shared_item_rows(scale: ScaleAnalysis, tests: Forms) -> Iterator[Row]:
    """Yield a row for each form, with the number of items that it shares with each other form."""
    if not 1 < len(scale.forms) <= MOST_FORMS:
        return
    ids = {name: {result.item.id for result in form.administered} for name, form in tests.items()}
    for name in scale.forms:
        shared = [None if other == name else len(ids[name] & theirs) for other, theirs in ids.items()]
        yield _("Items shared with {form}", form=name), list(shared)


def conversion_tables(scale: ScaleAnalysis) -> Iterator[Block]:
    """Yield the tables that convert each form's totals to scores, with their introduction and cautions."""
    forms = [(name, form) for name, form in scale.forms.items() if form.score_table]
    if not forms:
        return
    parts = [_("{units}, with its standard error in brackets.", units=Units(scale.scale).name)]
    if scale.cuts:
        parts.append(_("The lowest total that reaches a cut score is in bold."))
    yield from [Heading(_("From totals to scores")), Paragraph(sentences(parts), "intro")]
    yield from cautions([form for _name, form in forms])
    for start in range(0, min(len(forms), MOST_FORMS), FORMS_ACROSS):
        yield _conversion_table(dict(forms[start : start + FORMS_ACROSS]))
    if len(forms) > MOST_FORMS:
        yield Paragraph(_("The other forms’ tables are in the JSON and the workbook."), "note")


def _conversion_table(forms: Forms) -> Table:
    """Return one conversion table, with a row for each total and a column for each form."""
    columns = list(map(_scores_by_total, forms.values()))
    totals = sorted({total for column in columns for total in column})
    rows = [[brief(rounded(total)), *(column.get(total, "") for column in columns)] for total in totals]
    head = [_("Total"), *short_labels(list(forms), LONGEST_NAME)]
    return Table(head, rows, text_columns=0, halves=len(forms) <= FORMS_IN_A_HALF)


def _scores_by_total(form: ScaleAnalysis) -> dict[float, str | Strong]:
    """Return each total's score and standard error, as text. The lowest total to reach a cut score is bold."""
    units, passing = Units(form.scale), {each.total for each in form.passing.values()}
    cells = {row.total: f"{units.show(score_of(row))}\xa0({units.error(row.se)})" for row in form.score_table}
    return {total: Strong(cell) if total in passing else cell for total, cell in cells.items()}
