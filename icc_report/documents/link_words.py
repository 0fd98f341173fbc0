"""Provide the phrases that a report, a linking and a comparison share: how a bank was linked, and an item's two ids."""

from icc_report.core.results import Analysis
from icc_report.core.scales import FIXED_ANCHORS, LinkRecord
from icc_report.support.language import N_, _, ngettext, sentences, some_of

METHOD_TITLES = {
    "mean-mean": N_("Mean-mean"),
    "mean-sigma": N_("Mean-sigma"),
    "haebara": N_("Haebara"),
    "stocking-lord": N_("Stocking-Lord"),
}


def both_ids(new: str, old: str) -> str:
    """Return an item's id, with its old one if that differs."""
    return new if new == old else _("{id} (was {old})", id=new, old=old)


def how_it_was_linked(analysis: Analysis) -> list[str]:
    """Return a text for each scale that was linked to an earlier bank, which says how it was linked.

    If every scale would get the same text, that text is returned only once.
    """
    texts = {each.scale.name: _link(each.scale.linked) for each in analysis.scales if each.scale.linked}
    if len(texts) == len(analysis.scales) and len(set(texts.values())) == 1:
        return list(texts.values())[:1]
    return [_("{name}: {text}", name=name, text=text) if name else text for name, text in texts.items()]


def fixed_anchors(count: int) -> str:
    """Return the sentence that says how many anchors kept their parameters."""
    return ngettext(
        "{n} anchor kept an earlier bank’s parameters.", "{n} anchors kept an earlier bank’s parameters.", count
    )


def _link(record: LinkRecord) -> str:
    """Return sentences that name the earlier bank, the linking method, and any excluded or drifted anchors."""
    texts = [_("The parameters are linked to an earlier bank’s scale.")]
    if record.to:
        texts = [_("The parameters are linked to the scale of {bank}.", bank=record.to)]
    if record.anchors and record.method == FIXED_ANCHORS:
        texts.append(fixed_anchors(record.anchors))
    elif record.anchors and record.method in METHOD_TITLES:
        texts.append(
            ngettext(
                "The link uses the {method} method and {n} anchor.",
                "The link uses the {method} method and {n} anchors.",
                record.anchors,
                method=_(METHOD_TITLES[record.method]),
            )
        )
    if record.excluded:
        texts.append(_("Left out of the anchors: {items}.", items=some_of(record.excluded)))
    if record.drifted:
        texts.append(_("Drifted: {items}.", items=some_of(record.drifted)))
    return sentences(texts)
