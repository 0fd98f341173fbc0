"""Turn a file or plain data into a valid `Bank`, or raise a `BankError` that lists every problem."""

import logging
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from difflib import get_close_matches
from functools import partial
from itertools import chain, pairwise, repeat
from pathlib import Path
from typing import Any

from icc_report.bank.cut_scores import with_stored_cuts_converted
from icc_report.bank.folder import BankFolder
from icc_report.bank.item_reader import ItemReader
from icc_report.bank.parts import HOW_TO_LIST, PART_KEYS, ItemEntry, Parts, banks_of, top_keys
from icc_report.bank.previews import preview
from icc_report.bank.schema import SCALE, bank_schema
from icc_report.bank.sittings import as_a_sitting, as_content, match_sittings, with_parameters_of_sittings
from icc_report.bank.tree import Node, Usage, parse
from icc_report.core.bank import FORMAT, Bank, Sitting
from icc_report.core.items import DRAFT, UNUSED, Item
from icc_report.core.plugins.hooks import ContractError, Cutoffs, Imported
from icc_report.core.plugins.registry import Registry, as_registry
from icc_report.core.scales import LinkRecord, Population, Reported, Scale, StatedCut
from icc_report.core.source import ImportOptions, Source
from icc_report.support import limits
from icc_report.support.errors import BankError, IccReportError, PluginError, Problem, quoted, some, suggest
from icc_report.support.files import YAML_SUFFIXES, StrPath, decode, read_bytes
from icc_report.support.language import N_, find_language
from icc_report.support.progress import track
from icc_report.support.questions import QuestionError
from icc_report.support.tables.unsupported import explain_unsupported_file, refuse_unsupported_text
from icc_report.support.text import fold, to_number

SCALES_NAMED = 20  # in the summary
MISSPELLING = 0.85  # difflib's ratio, from which two names are taken to mean one scale
# Signs that a text is meant as a bank: a line such as "items:", an entry of a YAML list, or an item in a JSON list
BANK_CONTENT = re.compile(
    r'^ *(items|include|sittings) *:|"items" *:|^ *- \{? *\w+: |\A\s*\[\s*\{[^{}]*"(b|steps|thresholds)"', re.M
)

log = logging.getLogger(__name__)


def load_bank(
    path: StrPath, options: ImportOptions | None = None, *, plugins: Registry | Iterable[object] = ()
) -> Bank:
    """Read a `Bank` from a YAML file, or from any file of parameters that an importer recognises.

    `options` say how to import the file. `plugins` are files, module names or modules to load beside the installed
    ones. A `BankError` lists every problem that was found.
    """
    registry = as_registry(plugins)
    source = Source(Path(path), options or ImportOptions(), registry.models)
    read = partial(_read_source, registry=registry)
    try:
        with explain_unsupported_file(source.path):
            bank = read(source)
    except QuestionError as error:
        raise error.with_results(partial(preview, source, read)) from None
    if bank.notes:
        log.info("%s", "\n  ".join(bank.notes))
    return bank


def _read_yaml(source: Source, reader: "_BankReader") -> Bank:
    """Return the bank in a YAML file. Raise an error if the user gave an option for importing, such as --map."""
    if replace(source.options, encoding=None) != ImportOptions():
        source.refuse("This is read as a YAML bank, so the options for importing do not apply. Edit the file.")
    root = parse(source.text, str(source.path), reader.parts.usage)
    _refuse_a_part(source, root)
    return replace(reader.read(root), path=source.path)


def _refuse_a_part(source: Source, root: Node) -> None:
    """Raise an error if the file is not a whole bank: another bank includes it, or it holds just one item's fields.

    Without the settings in the bank's main file, such as D, the items would have different curves.
    """
    keys = top_keys(root).keys()
    is_one_item = keys.isdisjoint({*PART_KEYS, "sittings"}) and not keys.isdisjoint({"id", "stem", "b"})
    if (is_one_item or keys <= {*PART_KEYS, "format"}) and (banks := banks_of([source.path])[source.path]):
        source.refuse(f"This is a part of {banks[0]}. Give that file instead. To build only some items, add --where.")
    if is_one_item:
        source.refuse(
            "This is one item, and no bank includes it. Name it under a bank's include, or list it under items."
        )


def _read_source(source: Source, registry: Registry) -> Bank:
    """Return the bank in a file, read by the importer that recognises the file, or as YAML if none does."""
    path = source.path
    reader = _BankReader(str(path), registry, path.parent, encoding=source.options.encoding)
    importer = registry.importer_for(source)
    if importer is None:
        try:
            return _read_yaml(source, reader)
        except BankError:
            if path.suffix.lower() in YAML_SUFFIXES or BANK_CONTENT.search(source.text):
                raise
        refuse_unsupported_text(path)
        source.refuse("This is not a bank, and no importer recognises it. If it is a table, save it as .csv or .xlsx.")
    if importer.name == "table":
        refuse_unsupported_text(path)
    with registry.blame(importer):
        imported = importer.read(source)
        if not isinstance(imported, Imported) or isinstance(imported.notes, str):
            raise ContractError("read must return Imported(bank, notes), where notes is a list")
        lines = chain(imported.lines, repeat(None))
        items = Node([Node.of(item, line) for item, line in zip(imported.bank["items"], lines, strict=False)], None)
        settings = {**imported.bank, "items": None}
        if source.options.D is not None:
            settings["D"] = source.options.D
        top = Node.of(settings)
    bank = reader.read(Node((*_pairs(top), ("items", items)), None))
    notes = (
        f"Imported from {source.path.name}, with the preset {importer.name}.",
        *imported.notes,
        *summary(bank),
        *_population_note(bank),
    )
    return replace(bank, path=source.path, notes=notes)


def summary(bank: Bank) -> Iterator[str]:
    """Yield the lines that summarise a bank: its number of items by model, its D, and its scales if it has several."""
    models = Counter(item.model for item in bank.items).most_common()
    constants = dict.fromkeys(f"{scale.D:g}" for scale in bank.scales.values())
    yield f"Items: {', '.join(f'{count:,} {model}' for model, count in models)}. D = {', '.join(constants)}."
    if len(bank.scales) > 1:
        yield f"Scales: {some((name or '(unnamed)' for name in bank.scales), SCALES_NAMED)}."


def _population_note(bank: Bank) -> Iterator[str]:
    """Yield a note for the user if a scale has only Rasch or partial-credit items, and a population of N(0, 1).

    That population is only the default. These models fix the slopes, so the real SD is unlikely to be 1.
    """
    with_slopes = {item.scale for item in bank.items if item.model not in ("rasch", "pcm")}
    if any(scale.population == Population() and name not in with_slopes for name, scale in bank.scales.items()):
        yield (
            "A population with mean 0 and SD 1 is assumed. A Rasch fit estimates its own, and reliability depends on "
            "it: add it to the bank, as in population: {mean: 0, sd: 1.4}."
        )


def make_bank(
    data: Mapping[str, Any] | Sequence[Mapping[str, Any]],
    *,
    plugins: Registry | Iterable[object] = (),
    folder: StrPath | None = None,
) -> Bank:
    """Build a `Bank` from dicts and lists that have the same shape as a YAML bank.

    Pictures and included files are read from `folder`. `plugins` are as in `load_bank`.
    """
    return _BankReader("bank", as_registry(plugins), Path(folder) if folder else None).read(Node.of(data))


def read_content(root: Node, path: Path | None, registry: Registry) -> Bank:
    """Return a bank with the items' content, such as stems and keys, but without any parameters that the YAML has.

    This is for a bank that is yet to be calibrated. An item keeps its `model` only if it has no parameters, in which
    case the model is the one to fit to it.
    """
    reader = _BankReader(str(path), registry, path and path.parent, content_only=True)
    bank = replace(reader.read(root), path=path)
    if not reader.item_reader.has_parameters:
        return bank
    # The population belongs to the parameters that were ignored, so it is reset too.
    return replace(bank, scales={name: replace(scale, population=Population()) for name, scale in bank.scales.items()})


def _pairs(node: Node) -> tuple[tuple[str, Node], ...]:
    """Return the (key, value) pairs of a mapping. Any other node has none."""
    return node.value if isinstance(node.value, tuple) else ()


class _BankReader:
    """A reader of one bank's YAML tree, which collects every problem before it raises an error."""

    def __init__(
        self,
        file: str,
        registry: Registry,
        folder: Path | None,
        content_only: bool = False,
        encoding: str | None = None,
    ) -> None:
        self.file = file
        self.registry = registry
        self.folder = BankFolder(folder)
        self.parts = Parts(file, self.folder, Usage(), encoding)
        self.item_reader = ItemReader(registry, self.folder, content_only)
        self.problems: list[Problem] = []
        self.nodes: dict[str, Node] = {}

    def complain(self, node: Node, message: str) -> None:
        """Record a problem on the line of this YAML node in the bank's main file."""
        self.problems.append(Problem(self.file, node.line, None, message))

    def complain_about_item(self, item: Item, line: int | None, message: str) -> None:
        """Record a problem with an item, in the file that holds the item."""
        self.problems.append(Problem(str(item.part or self.file), line, item.id, message))

    def read(self, root: Node) -> Bank:
        """Return the bank that the tree describes, or raise a `BankError` with every problem."""
        if isinstance(root.value, str):
            found = "does not look like a YAML bank" if root.value else "is empty"
            raise BankError([Problem(self.file, None, None, f"The file {found}. 'icc-report init' writes an example.")])
        if isinstance(root.value, list):
            root = Node((("items", root),), root.line)
        schema = bank_schema(self.registry)
        self.nodes = {schema.name(key): node for key, node in _pairs(root)}
        self.refuse_newer_format()
        top = schema.read(root, "The bank", self.complain)
        self.item_reader.has_sittings = "sittings" in self.nodes
        items = self.read_items(self.collect_entries(root))
        items, sittings = self.with_sittings(items)
        declared = top.get("scales", {})
        if len({*declared, *(item.scale for item in items)}) > limits.SCALES:
            self.complain(root, f"The bank is past the limit of {limits.SCALES:,} scales. Split it.")
            raise BankError(self.problems)
        items = self.assign_scales(items, declared)
        bank = Bank(
            title=top.get("title", ""),
            language=self.language(top.get("language") or "en"),
            markdown=top.get("markdown", False),
            scales=self.build_scales(dict.fromkeys(item.scale for item in items), declared, top),
            everything=tuple(items),
            responses=top.get("responses", {}),
            cutoffs=self.build_cutoffs(top.get("cutoffs", {})),
            calibration=top.get("calibration", {}),
            registry=self.registry,
            forms=self.check_forms(top.get("forms", {}), items),
            observed=top.get("observed", {}),
            sources=(*self.parts.files, *(file for each in sittings for file in each.bank.files)),
            sittings=sittings,
        )
        if self.item_reader.content_only:
            bank = replace(bank.with_items(map(as_content, items)), sittings=())
        elif sittings and not self.problems:
            bank = with_parameters_of_sittings(bank, lambda scale: {*top, *declared.get(scale, ())})
        elif items and all(item.unestimated not in ("", DRAFT, UNUSED) for item in items):
            self.complain(
                root, "Every item is unestimated, so there is nothing to report on. Add parameters to an item."
            )
        if not self.problems and not self.item_reader.content_only:
            bank = self.convert_cuts(bank)
        if self.problems:
            raise BankError(self.problems)
        return bank

    def convert_cuts(self, bank: Bank) -> Bank:
        """Return the bank with its cut scores converted to θ, or record why they cannot be converted."""
        try:
            return with_stored_cuts_converted(bank)
        except PluginError:
            raise
        except IccReportError as error:
            self.complain(self.nodes.get("cut_scores") or self.nodes["scales"], str(error))
            return bank

    def check_forms(self, forms: Mapping[str, tuple[str, ...]], items: list[Item]) -> Mapping[str, tuple[str, ...]]:
        """Return the test forms, and record a problem for any that is empty or has an unknown or repeated item id."""
        known = dict.fromkeys(item.id for item in items)
        if len(forms) > limits.FORMS:
            self.complain(self.nodes["forms"], f"The bank is past the limit of {limits.FORMS} forms. Split it.")
            return {}
        nodes = {key.strip(): node for key, node in _pairs(self.nodes["forms"])} if forms else {}
        for name, ids in forms.items():
            node, about = nodes.get(name, self.nodes["forms"]), f"The form {quoted(name)}"
            if unknown := [each for each in ids if each not in known]:
                self.complain(node, f"{about} has {quoted(unknown[0])}, an unknown id. {suggest(unknown[0], known)}")
            elif repeated := [each for each, count in Counter(ids).items() if count > 1]:
                self.complain(node, f"{about} has {quoted(repeated[0])} twice. Remove one.")
            elif not ids:
                self.complain(node, f"{about} has no items. List their ids, as in [Q1, Q2].")
        return forms

    def refuse_newer_format(self) -> None:
        """Raise an error if the bank's format is newer than this version can read."""
        # This is reported alone, since errors about the new keys of such a bank would only distract.
        node = self.nodes.get("format")
        if node and (to_number(str(node.value)) or 0) > FORMAT:
            self.complain(node, f"format is {node.value}, but this version reads format {FORMAT}. Upgrade icc-report.")
            raise BankError(self.problems)

    def language(self, name: str) -> str:
        """Return the standard code of a language, or report an unknown one and return it unchanged."""
        try:
            return find_language(name)
        except IccReportError as error:
            self.complain(self.nodes["language"], str(error))
            return name

    def collect_entries(self, root: Node) -> list[ItemEntry]:
        """Return the YAML node of each item in the bank's main file and in the files that it includes.

        A problem is recorded if the bank has neither items nor sittings.
        """
        self.parts.collect(root)
        self.problems += self.parts.problems
        if not (self.parts.entries or self.parts.problems or self.item_reader.has_sittings):
            self.complain(self.nodes.get("items", root), f"The bank has no items. {HOW_TO_LIST}")
        return self.parts.entries

    def with_sittings(self, listed: list[Item]) -> tuple[list[Item], tuple[Sitting, ...]]:
        """Read the files that the bank names under `sittings`, and return (the bank's items, its `Sitting` objects).

        A sitting is the calibrated bank of one administration of the test. `listed` has the items that the bank itself
        lists. Each `Sitting` records which of the bank's items it has. If `listed` is empty, the bank gets the items of
        all its sittings.

        The result is `(listed, ())` if the bank names no sittings. The same is true if the bank lists items and is
        being read only for their content, such as their right answers, and not for their parameters.
        """
        if not self.item_reader.has_sittings or (listed and self.item_reader.content_only):
            return listed, ()
        self.problems += self.parts.sitting_problems
        files = self.parts.sittings_by_name()
        banks = {name: bank for name, path in files.items() if (bank := self.read_sitting(path))}
        items, sittings = match_sittings(listed, banks)
        if len(items) > limits.ITEMS:
            self.complain(self.nodes["sittings"], limits.TOO_MANY_ITEMS)
        elif not items and not self.problems:
            self.complain(self.nodes["sittings"], "The bank has no items, and no file matches its sittings.")
        return items, sittings

    def read_sitting(self, path: Path) -> Bank | None:
        """Return the bank in a sitting's file, or record its problems and return None."""
        reader = _BankReader(str(path), self.registry, path.parent)
        reader.parts.usage = self.parts.usage
        try:
            root = parse(decode(read_bytes(path), path), str(path), self.parts.usage)
            if nested := top_keys(root).get("sittings"):
                message = "A sitting cannot have sittings of its own. List them in the main bank."
                raise BankError([Problem(str(path), nested.line, None, message)])
            return as_a_sitting(replace(reader.read(root), path=path), self.folder)
        except BankError as error:
            if self.parts.usage.is_past_a_limit:
                raise
            self.problems += error.problems
            return None

    def read_items(self, entries: Sequence[ItemEntry]) -> list[Item]:
        """Return the items, and report their problems and any repeated id."""
        by_id: dict[str, Item] = {}
        for position, (node, part) in enumerate(track(entries, "Checking items"), 1):
            problems: list[tuple[Node, str]] = []
            item = self.item_reader.read(node, part, position, problems)
            first = by_id.setdefault(item.id.strip(), item)
            if first is not item:
                where = f"the item on line {first.line}" if first.line else "an earlier item"
                where += "" if first.part == part else f" of {first.part or self.file}"
                problems.append((node, f"The id {quoted(item.id)} is taken by {where}. Give each item a unique id."))
            for where_found, message in problems:
                self.complain_about_item(item, where_found.line, message)
        return list(by_id.values())

    def assign_scales(self, items: list[Item], declared: Mapping[str, Any]) -> list[Item]:
        """Return the items, with a scale filled in for those that name none, where only one scale is possible.

        `declared` has the entries under `scales` in the bank. A problem is recorded for a scale's name that seems to be
        misspelt, and for a declared scale that has no items.
        """
        firsts = {item.scale: item for item in reversed(items) if item.scale}
        if len(declared) == 1 and firsts.keys() <= declared.keys():
            return [item if item.scale else replace(item, scale=next(iter(declared))) for item in items]
        if len(firsts) == 1 and all(item.scale or item.is_draft for item in items):
            items = [item if item.scale else replace(item, scale=next(iter(firsts))) for item in items]
        spellings = {fold(name): name for name in [*firsts, *declared]}
        for name in sorted(firsts.keys() - declared.keys()):
            usual = spellings[fold(name)]
            near = [usual] if usual != name else get_close_matches(name, declared, n=1, cutoff=MISSPELLING)
            if near:
                message = f"scale is {quoted(name)}. Did you mean {quoted(near[0])}? If not, list both under scales."
                self.complain_about_item(firsts[name], firsts[name].line, message)
        if not self.problems:
            used = {item.scale for item in items}
            for name in declared:
                if name not in used:
                    message = f"No item has scale: {name}. Add that to its items, or remove it here."
                    self.complain(self.nodes["scales"], message)
        return items

    def build_scales(
        self, names: Mapping[str, None], declared: Mapping[str, Any], top: Mapping[str, Any]
    ) -> dict[str, Scale]:
        """Return the scales by name. A scale's settings override the ones at the top of the bank."""
        if top.get("cut_scores") and len(names) > 1:
            self.complain(
                self.nodes["cut_scores"], "The bank has several scales. Move cut_scores under each, in scales."
            )
        shared = {key: top[key] for key in SCALE.fields if key in top}
        scales = {}
        for name in names:
            stated = declared.get(name, {})
            population = Population(**(shared.get("population", {}) | stated.get("population", {})))
            settings = shared | stated | {"population": population}
            if "reported" in settings:
                settings["reported"] = Reported(**settings["reported"])
            if "linked" in settings:
                settings["linked"] = LinkRecord(**settings["linked"])
            cuts = settings.get("cut_scores", {})
            settings["stated_cuts"] = {cut: each for cut, each in cuts.items() if isinstance(each, StatedCut)}
            settings["cut_scores"] = {**cuts, **dict.fromkeys(settings["stated_cuts"], 0.0)}  # θ is computed later
            scales[name] = Scale(name, **settings)
        return scales

    def build_cutoffs(self, given: Mapping[str, Any]) -> dict[str, Cutoffs]:
        """Return the cut-offs for labels and flags, such as where "high" discrimination starts, by interpreter.

        `given` has the values under `cutoffs` in the bank, which replace the defaults. A problem is recorded if the
        cut-offs of an interpreter's labels do not rise.
        """
        in_force = {name: interpreter.cutoffs for name, interpreter in self.registry.interpreters.items()}
        for name, default in in_force.items():
            if stated := given.get(name):
                bands = {label: stated.get(label, start) for label, start in default.bands.items()}
                thresholds = {label: stated.get(label, limit) for label, limit in default.limits.items()}
                in_force[name] = Cutoffs(bands, thresholds, given.get("source") or N_("Set in this bank"))
                for (lower, low), (upper, high) in pairwise(bands.items()):
                    if low >= high:
                        message = f"For {name}, '{lower}' starts at {low:g} and '{upper}' at {high:g}. Make them rise."
                        self.complain(self.nodes["cutoffs"], message)
        return in_force
