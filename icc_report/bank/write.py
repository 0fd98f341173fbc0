"""Write a bank as tidy YAML, which gives an equal bank when it is read again."""

import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, replace
from hashlib import sha256
from pathlib import Path, PurePosixPath
from textwrap import wrap
from typing import Any

import yaml

from icc_report.bank.cut_scores import stored_cuts
from icc_report.bank.fields import LATEX_ESCAPE
from icc_report.core.bank import FORMAT, Bank
from icc_report.core.items import ITEM_FIELDS, Item
from icc_report.core.plugins.hooks import Cutoffs
from icc_report.core.plugins.registry import Registry
from icc_report.core.scales import Scale
from icc_report.support.errors import IccReportError
from icc_report.support.files import YAML_SUFFIXES, StrPath
from icc_report.support.saving import checksum
from icc_report.support.saving.overwrite_guard import write_outputs

TEXT_TAG = "tag:yaml.org,2002:str"
COMMENT_WIDTH = 116
RESOLVER = yaml.resolver.Resolver()


class OneLine(dict[str, Any]):
    """A mapping that is written on one line, in braces."""


def write_bank(bank: Bank, path: StrPath, *, force: bool = False, sealed: bool = True) -> None:
    """Write a bank to a YAML file, and copy its pictures beside it.

    An existing file that icc-report did not write, or that was edited since, is replaced only with `force`. `sealed`
    has no effect. It is accepted because scripts for version 0.2 pass it.
    """
    file = Path(path)
    refuse_other_suffix(file)
    inputs, bank = bank.files, with_free_picture_names(bank, [file])
    write_outputs({file: lambda: render_bank(bank)}, inputs, force=force, copies=pictures_to_copy(bank, file))


def with_free_picture_names(bank: Bank, paths: Sequence[Path]) -> Bank:
    """Return the bank with any picture renamed whose name is already taken by a file with different content.

    `paths` are the files to which the bank will be written, and the names are checked in their folders. A new name is
    the old one with a checksum added.
    """
    renamed = []
    for item in bank.everything:
        if image := item.image:
            name = PurePosixPath(image.name.replace("\\", "/"))
            destinations = [path.parent / name for path in paths]
            if any(destination.is_file() and destination.read_bytes() != image.data for destination in destinations):
                free = name.with_stem(f"{name.stem}-{sha256(image.data).hexdigest()[:8]}")
                renamed.append(replace(item, image=replace(image, name=str(free))))
    return bank.with_items(renamed)


def pictures_to_copy(bank: Bank, path: Path) -> dict[Path, bytes]:
    """Return `{destination: bytes}` for each of the bank's pictures that is not yet in the folder of `path`.

    An existing picture is never replaced, since another bank may use it. An error is raised if a destination holds a
    different picture, or is outside that folder.
    """
    images = [item.image for item in bank.everything if item.image]
    pictures = {path.parent / image.name.replace("\\", "/"): image.data for image in images}
    for destination, data in pictures.items():
        is_inside = destination.resolve().is_relative_to(path.parent.resolve())
        if not is_inside or (destination.exists() and destination.read_bytes() != data):
            raise IccReportError(
                f"The picture {destination} cannot be written there. Choose another folder for the bank."
            )
    return {destination: data for destination, data in pictures.items() if not destination.exists()}


def render_bank(bank: Bank) -> bytes:
    """Return the bank as YAML, with its notes in comments at the top and a checksum in a comment at the end."""
    lines = (line for note in bank.notes for line in wrap(_printable(note), COMMENT_WIDTH, subsequent_indent="  "))
    events = [yaml.StreamStartEvent(), yaml.DocumentStartEvent(), *_events(_bank_data(bank)), yaml.DocumentEndEvent()]
    body = yaml.emit([*events, yaml.StreamEndEvent()], Dumper=yaml.CDumper, allow_unicode=True, width=-1)
    text = ("".join(f"# {line}\n" for line in lines) + body).encode()
    return checksum.add_to_text(text, checksum.YAML_LINE)


def refuse_other_suffix(path: Path) -> None:
    """Raise an error unless the path has the suffix of a YAML file."""
    if path.suffix.lower() not in YAML_SUFFIXES:
        raise IccReportError(f"{path}: a bank's name must end in .yaml.")


def _printable(text: str) -> str:
    return "".join(character if character.isprintable() else " " for character in text)


def _without_empty(values: Mapping[str, Any]) -> dict[str, Any]:
    """Return the mapping without its empty, zero or false values."""
    return {name: value for name, value in values.items() if value}


def _settings(scale: Scale) -> dict[str, Any]:
    """Return a scale's settings, except its cut scores, as a bank stores them."""
    population = OneLine(mean=scale.population.mean, sd=scale.population.sd)
    reported = scale.reported and OneLine(asdict(scale.reported))
    linked = scale.linked and OneLine(_without_empty(asdict(scale.linked)))
    return {
        "kind": scale.kind,
        "D": scale.D,
        "population": population,
        "reported": reported,
        "origin": scale.origin,
        "linked": linked,
    }


def _cuts_as_given(scale: Scale, items: Iterable[Item] = ()) -> dict[str, Any]:
    """Return a scale's cut scores by name, as the user gave them: a θ, "50%", or a mapping such as {total: 18}."""
    cuts: dict[str, Any] = dict(scale.cut_scores)
    for name, stored in stored_cuts(scale, items).items():
        parts = OneLine({kind: value for kind, value in stored.items() if value not in (None, "")})
        cuts[name] = parts if stored["percent"] is None else f"{stored['percent']:.10g}%"
    return cuts


def _bank_data(bank: Bank) -> dict[str, Any]:
    """Return the bank as plain data. Settings that all scales share are written once, at the top."""
    first, *others = bank.scales.values()
    usual = _settings(Scale())
    shared = {key: value for key, value in _settings(first).items() if all(_settings(s)[key] == value for s in others)}
    specific = {}
    for scale in bank.scales.values():
        differing = {key: value for key, value in _settings(scale).items() if key not in shared and value}
        specific[scale.name] = differing | _without_empty({"cut_scores": _cuts_as_given(scale, bank.everything)})
    language = "" if bank.language == "en" else bank.language
    return {
        "format": FORMAT,
        **_without_empty({"title": bank.title, "language": language, "markdown": bank.markdown}),
        **{key: value for key, value in shared.items() if key == "D" or value != usual[key]},
        **({"scales": specific} if others else specific[first.name]),
        **_without_empty({"forms": bank.forms}),
        **_without_empty(
            {"cutoffs": custom_cutoffs(bank.cutoffs, bank.registry), "calibration": OneLine(bank.calibration)}
        ),
        **_without_empty({"responses": OneLine(bank.responses)}),
        "items": list(map(_item_data, bank.everything)),
        **_without_empty({"observed": {name: OneLine(each._asdict()) for name, each in bank.observed.items()}}),
    }


def custom_cutoffs(in_force: Mapping[str, Cutoffs], registry: Registry) -> dict[str, Any]:
    """Return the value to write under `cutoffs` in a bank, given the cut-offs for labels and flags that are in use.

    An interpreter is included, with all its finite cut-offs, only if they differ from its defaults.
    """
    specific: dict[str, Any] = {}
    for name, cutoffs in in_force.items():
        if cutoffs != registry.interpreters[name].cutoffs:
            numbers = {**cutoffs.bands, **cutoffs.limits}
            specific["source"] = cutoffs.source
            specific[name] = OneLine({label: number for label, number in numbers.items() if math.isfinite(number)})
    return specific


def _item_data(item: Item) -> dict[str, Any]:
    """Return an item as a dict to write as YAML.

    An item without longer content, such as a stem, options or a picture, is a `OneLine`, so that it takes one line.
    """
    values = {name: getattr(item, name) for name in ITEM_FIELDS}
    values["se"] = OneLine(item.se)
    values["key"] = item.key.splitlines() if "\n" in item.key.strip() else item.key
    values["image"] = item.image and item.image.name
    values["options"] = item.options or item.option_count
    values["unestimated"] = "" if item.is_draft else item.unestimated
    first = {"id": item.id, "model": item.model, "unestimated": values["unestimated"]}
    fields = _without_empty(first) | dict(item.parameters) | _without_empty(values)
    texts = [values[name] for name, declared in ITEM_FIELDS.items() if declared.kind == "text" and name != "key"]
    return fields if any([*texts, item.image, item.options, item.meta, item.accept]) else OneLine(fields)


def _events(value: Any) -> Iterator[yaml.Event]:
    """Yield the YAML events that write a value."""
    if isinstance(value, Mapping):
        yield yaml.MappingStartEvent(None, None, True, flow_style=isinstance(value, OneLine))
        yield from _events_of_each(part for pair in value.items() for part in pair)
        yield yaml.MappingEndEvent()
    elif isinstance(value, list | tuple):
        yield yaml.SequenceStartEvent(None, None, True, flow_style=isinstance(value, tuple))
        yield from _events_of_each(value)
        yield yaml.SequenceEndEvent()
    elif isinstance(value, str):
        # Quote text that a YAML parser could take for a number. Give an explicit tag to text that `TextField` would
        # otherwise refuse as LaTeX with a lost backslash.
        plain = value == value.strip() and RESOLVER.resolve(yaml.ScalarNode, value, (True, False)) == TEXT_TAG
        implicit = (False, False) if LATEX_ESCAPE.search(value) else (plain, True)
        yield yaml.ScalarEvent(None, TEXT_TAG, implicit, value, style="|" if "\n" in value else None)
    else:
        yield yaml.ScalarEvent(None, None, (True, False), _number_text(value))


def _number_text(value: float | bool) -> str:
    """Return a number or a boolean as text that no YAML parser will mistake for a string."""
    text = str(value).lower().removesuffix(".0")
    return re.sub(r"^(-?\d)e", r"\1.0e", text)  # without a point, YAML 1.1 reads 1e-05 as text


def _events_of_each(values: Iterable[Any]) -> Iterator[yaml.Event]:
    for value in values:
        yield from _events(value)
