"""Put an item's status into words, and say which items do not count towards the total in the usual way."""

from icc_report.core.items import Item
from icc_report.core.results import Analysis
from icc_report.support.language import N_, _, ngettext, some_of

STATUS_WORDS = {
    "scored": N_("scored"),
    "credited": N_("credited"),
    "dropped": N_("dropped"),
    "retired": N_("retired"),
    "pretest": N_("pretest"),
    "draft": N_("draft"),
}


def status_word(item: Item) -> str:
    """Return an item's status in the report's language, or "" if the item is scored as usual."""
    return "" if item.is_scored else _(STATUS_WORDS[item.status])


def status_meaning(item: Item) -> str:
    """Return an item's status with its effect, such as "dropped, so it does not count"."""
    if item.counts:
        return _("{status}, so everyone gets its full marks", status=status_word(item))
    return _("{status}, so it does not count", status=status_word(item))


def what_counts(analysis: Analysis) -> list[str]:
    """Return sentences on the items that do not count, are in no form, or are credited, if there are any."""
    items, texts = [result.item for result in analysis.everything], []
    in_no_form = [each.item.id for scale in analysis.scales for each in scale.items if each.item.id in scale.in_no_form]
    if left_out := sum(not item.counts and not item.is_out_of_use for item in items):
        texts.append(
            ngettext("{n} item is analysed, but does not count.", "{n} items are analysed, but do not count.", left_out)
        )
    if in_no_form:
        texts.append(
            ngettext(
                "{n} item is in no form that people took, so it does not count: {items}.",
                "{n} items are in no form that people took, so they do not count: {items}.",
                len(in_no_form),
                items=some_of(in_no_form),
            )
        )
    if credited := sum(item.status == "credited" for item in items):
        texts.append(ngettext("{n} item is credited to everyone.", "{n} items are credited to everyone.", credited))
    return texts
