"""Build the chapter "Data": what was read, what was left out or recoded, and how the parameters were estimated."""

from collections.abc import Sequence

from icc_report.core.bank import Calibration, booklets_on
from icc_report.core.blocks import Block, Cell, Paragraph, Table
from icc_report.core.responses.data import DataRecord, Note, TotalCheck
from icc_report.core.results import Analysis
from icc_report.documents.cards.card import item_link, model_name
from icc_report.documents.link_words import fixed_anchors
from icc_report.documents.report.scale_words import scale_title
from icc_report.documents.spans import with_commas
from icc_report.support.language import N_, _, decimal, listing, sentences

MOST_NAMES, LONGEST_NAME = 30, 60
ONE_SLOPE = {"rasch", "pcm"}


def data_chapter(analysis: Analysis) -> list[Block]:
    """Return the blocks of the chapter, or nothing if the report has no responses."""
    record = analysis.data
    if record is None:
        return []
    blocks: list[Block] = [Paragraph(sentences([_source(record), _("The report holds no data on any individual.")]))]
    blocks.append(Paragraph(_total_check(record.total)))
    if record.notes:
        blocks.append(_notes(record.notes))
    else:
        blocks.append(Paragraph(_("Nothing was set aside or recoded.")))
    blocks.append(Paragraph(_estimation(analysis)))
    counted = [result for scale in analysis.scales for result in scale.counted]
    if distrusted := [result for result in counted if result.observed and not result.observed.trusted]:
        links = with_commas([item_link(result.item.id) for result in distrusted])
        blocks.append(
            Paragraph(
                [_("These items fit their curves too poorly to be used in judging the other items:"), " ", *links]
            )
        )
    return blocks


def _source(record: DataRecord) -> str:
    kind = _(record.kind)
    return _(
        "Source: {source}. People: {people}. Items: {items}.",
        source=_("{file} ({kind})", file=record.file, kind=kind) if record.file else kind,
        people=f"{record.people:,}",
        items=f"{record.items:,}",
    )


def _total_check(check: TotalCheck | None) -> str:
    """Return sentences that say whether the items' marks add up to the file's own total."""
    if check is None:
        return _("The scores that were read were not checked against a total in the file.")
    counts = {"people": f"{check.people:,}", "met": f"{check.people - check.differing:,}"}
    if not check.is_met:
        return _(
            "The file’s columns do not add up to its own total. They agree for {met} of {people} people.", **counts
        )
    parts = [_("The file’s columns add up to its own total for all {people} people.", **counts)]
    if check.differing:
        parts = [_("The file’s columns add up to its own total for {met} of {people} people.", **counts)]
        parts.append(_("The others may have had a penalty or a correction, which this report leaves out."))
    if check.is_weighted:
        parts.append(_("That total weights the items, and this report does not."))
    return sentences(parts)


def _notes(notes: Sequence[Note]) -> Table:
    """Return the table of the rows, columns and answers that were left out or recoded when the file was read."""
    if not any(note.names for note in notes):
        return Table([_("Set aside or recoded"), _("How many")], [[_(note.what), note.count] for note in notes])
    rows: list[list[Cell]] = [[_(note.what), _names(note.names), note.count] for note in notes]
    return Table([_("Set aside or recoded"), _("Which"), _("How many")], rows, text_columns=2)


def _names(names: tuple[str, ...]) -> str:
    """Return a list of names as text, with long names and a long list cut short."""
    shown = [name if len(name) <= LONGEST_NAME else name[: LONGEST_NAME - 1] + "…" for name in names[:MOST_NAMES]]
    return _(", ").join([*shown, "…"] if len(names) > MOST_NAMES else shown)


def _estimation(analysis: Analysis) -> str:
    """Return the paragraph on where the parameters come from."""
    calibration = analysis.calibration
    if not {"n", "log_likelihood"} <= calibration.keys():
        return _("The parameters come from the bank, and were not estimated from these responses.")
    models = dict.fromkeys(result.item.model for result in analysis.items)
    booklets = _booklets(analysis)
    if booklets:
        method = N_(
            "The parameters ({models}) were estimated from {people} people by marginal maximum likelihood, with a "
            "normal population for each booklet. The log likelihood is {value}."
        )
    else:
        method = N_(
            "The parameters ({models}) were estimated from {people} people by marginal maximum likelihood, with a "
            "normal population. The log likelihood is {value}."
        )
    names = listing([*dict.fromkeys(map(model_name, analysis.items))])
    parts = [_(method, models=names, people=f"{calibration['n']:,}", value=decimal(calibration["log_likelihood"]))]
    if anchors := calibration.get("anchors"):
        if not any(scale.scale.linked for scale in analysis.scales):  # otherwise the summary says so
            parts.append(fixed_anchors(anchors))
    elif not any(scale.observed and scale.observed.calibrated for scale in analysis.scales):
        parts.append(_("The parameters were estimated from other responses than those in this report."))
    if {"aic", "bic"} <= calibration.keys():
        parts.append(
            _("AIC is {aic}, and BIC {bic}.", aic=decimal(calibration["aic"], 1), bic=decimal(calibration["bic"], 1))
        )
    parts += _priors_and_errors(calibration)
    if models.keys() <= ONE_SLOPE:
        parts.append(_("All items share one slope, so the item-rest correlation is what shows how well each works."))
    return sentences([*parts, *booklets])


def _priors_and_errors(calibration: Calibration) -> list[str]:
    """Return sentences on how the estimates differ from plain maximum likelihood."""
    parts = []
    if calibration.get("shrunk"):
        parts.append(_("Slopes are pulled towards their common value, and more so if there are few answers."))
    elif calibration.get("priors"):
        parts.append(_("Weak priors keep the estimates stable."))
    if calibration.get("large"):
        parts.append(
            _(
                "With so many items, standard errors are approximated item by item, and a prior holds back any slope "
                "above 6."
            )
        )
    return parts


def _booklets(analysis: Analysis) -> list[str]:
    """Return sentences that give the booklets' means and SDs, if the calibration gave each its own."""
    parts = []
    for scale in analysis.scales:
        show = scale.scale.population.show
        booklets = [
            _(
                "{name} ({people} people, mean {mean}, SD {sd})",
                name=each["name"],
                people=f"{each['n']:,}",
                mean=show(each["mean"]),
                sd=show(each["sd"]),
            )
            for each in booklets_on(scale.scale.name, analysis.calibration)
        ]
        if booklets and len(analysis.scales) > 1:
            parts.append(_("On {scale}: {booklets}.", scale=scale_title(scale), booklets=listing(booklets)))
        elif booklets:
            parts.append(_("The groups are {booklets}.", booklets=listing(booklets)))
    if not parts:
        return []
    return [
        _("The booklets were given to groups that differ, so each group had its own mean and SD of θ."),
        *parts,
        _("The population in this report is all groups together, and nobody’s score depends on their group."),
    ]
