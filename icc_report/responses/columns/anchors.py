"""Build the items for a new calibration that shares anchor items with an earlier bank, called the old bank.

For an anchor item, the old bank takes priority over both the --key file and the file of responses.
"""

from collections.abc import Sequence
from dataclasses import replace

from icc_report.core.bank import Bank
from icc_report.core.identity import unused_id
from icc_report.core.items import UNUSED, Item
from icc_report.core.plugins.registry import Registry
from icc_report.core.points import with_points
from icc_report.core.responses.exports import ItemColumn
from icc_report.core.responses.source import ResponseSource
from icc_report.core.scales import Population
from icc_report.support.errors import quoted

# This is not translated, because it appears only in a calibration's notes, which are in English.
OTHER_KEY = "Anchors for which the file has another key (the old bank's key is used)"


def merge_anchor(source: ResponseSource, column: ItemColumn, entry: Item | None, old: Item, registry: Registry) -> Item:
    """Return an anchor item as the old bank has it (`old`), with its empty fields filled in from `entry`.

    `entry` is the same item in the --key file, if that file has it. A status or points in `entry` replace those of the
    old bank.
    """
    entry = entry or Item(old.id, "", {})
    item = replace(
        old,
        key=old.key or entry.key,
        stem=old.stem or entry.stem,
        topic=old.topic or entry.topic,
        options=old.options or entry.options,
        reverse=old.reverse or entry.reverse,
        status=entry.status or old.status,
        line=None,
    )
    if old.unestimated:  # it has no parameters to fix, so it is calibrated like a new item
        blank = replace(item, unestimated="", scores=(), marks=(), mark_means=(), mark_range=())
        return replace(
            blank,
            stem=column.stem if column.stem and old.unestimated != UNUSED else item.stem,  # the present wording
            key=entry.key or old.key,
            points=entry.points or old.points,
            model=entry.model,
            scale=entry.scale or old.scale,
        )
    _refuse_a_contradiction(source, entry, item)
    if entry.points:
        item = with_points(item, entry.points, registry.categories_of(item))
    if item.has_another_key(column.key):
        source.note(OTHER_KEY, names=[item.id])
    return item


def _refuse_a_contradiction(source: ResponseSource, entry: Item, anchor: Item) -> None:
    """Raise an error if the key gives an anchor a different right answer or scale from the old bank's."""
    gives = f"The key {source.options.key_name} gives the anchor {anchor.id}"
    if anchor.has_another_key(entry.key):
        source.refuse(
            f"{gives} the key {quoted(entry.key)}, but the old bank has {quoted(anchor.key)}. Correct the key or, if "
            f"the item has changed, pass --exclude {anchor.id}."
        )
    if entry.scale and entry.scale != anchor.scale:
        there = f"has it on {quoted(anchor.scale)}" if anchor.scale else "names no scale for it"
        source.refuse(
            f"{gives} the scale {quoted(entry.scale)}, but the old bank {there}. Give it the same scale in both files."
        )


def fit_to_old_bank(items: Sequence[Item], shared: Sequence[Item | None], old: Bank) -> list[Item]:
    """Return the items with their ids and scales adjusted so that they do not conflict with the old bank.

    A new item is renamed if the old bank uses its id for another item. If the old bank has only one scale, items that
    name no scale are put on it.
    """
    old_ids = {item.id for item in old.everything}
    taken = old_ids | {item.id for item in items}
    only_scale = next(iter(old.scales)) if len(old.scales) == 1 else ""
    ids = [
        unused_id(item.id, taken) if item.id in old_ids and not in_old else item.id
        for item, in_old in zip(items, shared, strict=True)
    ]
    return [replace(item, id=name, scale=item.scale or only_scale) for item, name in zip(items, ids, strict=True)]


def refuse_a_population(source: ResponseSource, key: Bank | None) -> None:
    """Raise an error if the --key file states a population distribution of θ other than the default.

    A calibration with anchors estimates that distribution from the responses.
    """
    if key and any(scale.population != Population() for scale in key.scales.values()):
        source.refuse(
            "The key has a population, but a calibration with anchors estimates its own. Remove population from the "
            "key."
        )


def with_old_bank_settings(content: Bank, old: Bank, kind: str | None) -> Bank:
    """Return the new bank `content` with three settings copied from the old bank.

    They are each scale's kind ("test" or "survey") unless `kind` is given, whether texts are in Markdown, and the path
    of the bank's file. The anchors' stems need the Markdown setting. The path is kept so that saving the new bank does
    not overwrite the old one.
    """
    scales = {
        name: replace(scale, kind=kind or old.scales.get(name, scale).kind) for name, scale in content.scales.items()
    }
    return replace(content, scales=scales, markdown=content.markdown or old.markdown, path=old.path or content.path)
