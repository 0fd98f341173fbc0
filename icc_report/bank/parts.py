"""Find the files that a bank includes (its parts), and the banks that include a given file.

A bank can be split over several YAML files. Its main file has the settings, and names the other files under `include`.
Each included file is called a part, and holds items.
"""

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from icc_report.bank.fields import describe, entries, is_null
from icc_report.bank.folder import BankFolder
from icc_report.bank.schema import FILE_NAMES
from icc_report.bank.tree import Node, Usage, parse
from icc_report.support import limits
from icc_report.support.errors import BankError, IccReportError, Problem, quoted
from icc_report.support.files import YAML_SUFFIXES, decode, read_bytes
from icc_report.support.progress import track
from icc_report.support.text import fold

PART_KEYS = ("items", "include")
NAMES_FILES = re.compile(rb"""(include|sittings)["']? *:""", re.IGNORECASE)
BANK_NAME = re.compile(r"(^|[/_-])(items|banks?)([/_-].*)?\.ya?ml$", re.IGNORECASE)
# A line that starts with a top-level YAML key of a bank, or that gives a difficulty in a plain list of items
BANK_LINE = re.compile(rb"^[\x80-\xff]*(items|include|sittings) *:|^(- \{?|- \{.*, |  )(b|difficulty) *:", re.M)
FOLDERS_SEARCHED = 5  # for the bank of a part, from the part's folder upwards
HOW_TO_LIST = "Under 'items:', start each item with '- ', as in '- {id: Q1, b: 0.5}'."
NEEDS_AN_ID = (
    "This item has no id. Give one to each item of an included file, as in 'id: Q1', "
    "because its position in the bank changes when a file is added."
)


class ItemEntry(NamedTuple):
    """An item as it was typed, and the part that holds it. `part` is None for the bank's main file."""

    node: Node
    part: Path | None


def top_keys(root: Node) -> dict[str, Node]:
    """Return the top-level `key: value` entries of a YAML tree, with the keys in lower case.

    The result is empty if the tree is a list or a text.
    """
    return {fold(key): node for key, node in root.value} if isinstance(root.value, tuple) else {}


def _lacks_an_id(item: Node) -> bool:
    """Return whether an item is a mapping with some entries, but its id is absent or blank."""
    keys = top_keys(item)
    return bool(keys) and ("id" not in keys or is_null(keys["id"]) or not str(keys["id"].value).strip())


class Parts:
    """A collector of a bank's items: first from its main file, then from each included file.

    No file is read twice.
    """

    def __init__(self, file: str, folder: BankFolder, usage: Usage, encoding: str | None = None) -> None:
        self.file = file
        self.folder = folder
        self.usage = usage
        self.encoding = encoding
        self.entries: list[ItemEntry] = []
        self.files: list[Path] = []
        self.sittings: list[Path] = []
        self.sitting_problems: list[Problem] = []  # separate, as a bank used as a key file may ignore its sittings
        self.problems: list[Problem] = []
        self.seen = {os.path.realpath(file)}
        self.open = [os.path.realpath(file)]  # the files whose includes are being read, the bank first

    def collect(self, root: Node) -> None:
        """Add the bank's items to `self.entries`, and the files that it names under `sittings` to `self.sittings`.

        `root` is the YAML tree of the bank's main file. The sittings are found first, so that a pattern under
        `include`, such as *.yaml, does not also read their files as lists of items.
        """
        keys = top_keys(root)
        if "sittings" in keys:
            # The bank's schema reports any invalid name.
            self._find_sittings(FILE_NAMES.read(keys["sittings"], "sittings", lambda node, message: None))
        self._add(keys, None)

    def _find_sittings(self, names: list[Node]) -> None:
        """Add the files that these names or patterns match to `self.sittings`.

        A pattern that matches no file is not a mistake, because the test may not have been administered yet.
        """

        def complain(node: Node, message: str) -> None:
            self.sitting_problems.append(Problem(self.file, node.line, None, message))

        for node in names:
            try:
                paths = self.folder.yaml_files(str(node.value), "sittings")
            except IccReportError as error:
                complain(node, str(error))
                continue
            for path in paths:
                if path.suffix.lower() not in YAML_SUFFIXES:
                    remedy = "'icc-report calibrate' makes one from answers, and 'icc-report import' from parameters."
                    complain(node, f"sittings {quoted(str(node.value))} is not a YAML bank. {remedy}")
                elif os.path.realpath(path) not in self.seen:
                    self.seen.add(os.path.realpath(path))
                    self.sittings.append(path)
            if len(self.sittings) > limits.SITTINGS:
                complain(node, f"The bank is past the limit of {limits.SITTINGS} sittings. List fewer.")
                self.sittings = []
                return

    def sittings_by_name(self) -> dict[str, Path]:
        """Return the file of each sitting, by the sitting's name.

        The name is the file's name without its suffix, such as "2025" for 2025.yaml. If several files would get the
        same name, each is named by its path from the bank's folder.
        """
        stems = Counter(path.stem for path in self.sittings)
        return {path.stem if stems[path.stem] == 1 else self.folder.name_of(path): path for path in self.sittings}

    def _complain(self, part: Path | None, node: Node, message: str) -> None:
        self.problems.append(Problem(str(part or self.file), node.line, None, message))

    def _add(self, keys: dict[str, Node], part: Path | None) -> None:
        """Collect the items that a file lists, and then read the files that it includes."""
        if items := keys.get("items"):
            self._add_items(items, part)
        if "include" in keys:
            for name in FILE_NAMES.read(keys["include"], "include", lambda *problem: self._complain(part, *problem)):
                for path in track(self._files_named(name, part), "Reading parts"):
                    self._read(path)

    def _add_items(self, items: Node, part: Path | None) -> None:
        if isinstance(items.value, list):
            self.entries += (ItemEntry(node, part) for node in items.value)
            if part and (unnamed := next(filter(_lacks_an_id, items.value), None)):
                self._complain(part, unnamed, NEEDS_AN_ID)
        elif items.value and not is_null(items):
            self._complain(part, items, f"items is {describe(items)}, not a list. {HOW_TO_LIST}")
        if len(self.entries) > limits.ITEMS:
            raise BankError([Problem(self.file, None, None, limits.TOO_MANY_ITEMS)])

    def _files_named(self, node: Node, part: Path | None) -> list[Path]:
        """Return the files that one entry of `include` names, or report a problem and return none."""
        name, base = str(node.value), part.parent if part else self.folder.path
        try:
            paths = self.folder.yaml_files(name, "include", base)
        except IccReportError as error:
            self._complain(part, node, str(error))
            return []
        if not paths:
            self._complain(
                part, node, f"include {quoted(name)} matches no YAML file. Give its path from this file's folder."
            )
            return []
        if len(paths) > limits.ITEMS or len(self.files) > limits.ITEMS:
            raise BankError([Problem(self.file, None, None, f"The bank is past the limit of {limits.ITEMS:,} files.")])
        if base and os.path.realpath(base / name) in self.open:
            self._complain(part, node, f"include {quoted(name)} makes a loop: it leads back to this file. Remove it.")
        elif len(self.open) > limits.NESTING:
            self._complain(
                part, node, f"Includes are past the limit of {limits.NESTING} levels. Nest them less deeply."
            )
        elif paths[0].suffix.lower() not in YAML_SUFFIXES:
            self._complain(part, node, f"include {quoted(name)} is not YAML. 'icc-report import' converts a table.")
        else:
            return paths
        return []

    def _read(self, part: Path) -> None:
        """Collect the items of an included file, unless it was already seen."""
        real = os.path.realpath(part)
        if real in self.seen:
            return
        self.seen.add(real)
        self.files.append(part)
        if root := self._parsed(part):
            self.open.append(real)
            self._add(self._keys_of(root, part), part)
            self.open.pop()

    def _parsed(self, part: Path) -> Node | None:
        """Return an included file's YAML tree, or record why it cannot be parsed and return None."""
        try:
            return parse(decode(read_bytes(part), part, self.encoding), str(part), self.usage)
        except BankError as error:
            if self.usage.is_past_a_limit:
                raise
            self.problems += error.problems
        except IccReportError as error:
            self.problems.append(Problem(str(part), None, None, str(error).removeprefix(f"{part}: ")))
        return None

    def _keys_of(self, root: Node, part: Path) -> dict[str, Node]:
        """Return the YAML nodes under `items` and `include` in an included file, by those names.

        A file that holds only a list of items, or a single item, is treated as if that were under `items`. A file with
        bank settings is reported as a problem, and gives an empty result.
        """
        if isinstance(root.value, str):
            self._complain(part, root, "This part holds no item. Write one, as in '{id: Q1, b: 0.5}', or delete it.")
            return {}
        if top_keys(root).keys().isdisjoint(PART_KEYS):
            return {"items": Node([root], root.line) if isinstance(root.value, tuple) else root}
        given = entries(root, "This part", lambda *problem: self._complain(part, *problem), fold)
        if others := [entry for name, entry in given.items() if name not in (*PART_KEYS, "format")]:
            key, node = others[0]
            remedy = f"Move it to {Path(self.file).name} or, if this is a separate bank, do not include it."
            self._complain(part, node, f"A part holds only items and include, not {quoted(key)}. {remedy}")
            return {}
        return top_keys(root)


def parts_of(bank: Path) -> Parts:
    """Return a `Parts` with the included files and the sittings of the bank at this path.

    Mistakes in the bank raise no error. The result then has whatever could be read.
    """
    parts = Parts(str(bank), BankFolder(bank.parent), Usage())
    with suppress(IccReportError):
        if _may_name_files(bank):
            parts.collect(parse(decode(read_bytes(bank), bank), str(bank), parts.usage))
    return parts


def banks_of(paths: Iterable[Path]) -> dict[Path, list[Path]]:
    """Return, for each of these files, the main files of the banks that include it, directly or through other files.

    Banks are looked for in the file's folder and in the folders above it.
    """

    @cache
    def parts_in(bank: Path) -> set[Path]:
        return {Path(os.path.realpath(path)) for path in parts_of(bank).files}

    @cache
    def candidates(folder: Path) -> list[Path]:
        return sorted(file for file in folder.glob("[!.]*.[yY]*") if _may_name_files(file))

    def holds(bank: Path, file: Path) -> bool:
        return bank != file and file in parts_in(bank) and bank not in parts_in(file)

    def banks(path: Path) -> list[Path]:
        file = Path(os.path.realpath(path))
        holders = [bank for folder in _folders_above(file) for bank in candidates(folder) if holds(bank, file)]
        outermost = [bank for bank in holders if not any(holds(other, bank) for other in holders)]
        return [bank if path.is_absolute() else Path(os.path.relpath(bank)) for bank in outermost]

    return {path: banks(path) if path.suffix.lower() in YAML_SUFFIXES else [] for path in paths}


def looks_like_a_bank(path: Path) -> bool:
    """Return whether a file is named or written like a bank, though it may have mistakes."""
    return bool(BANK_NAME.search(path.as_posix()) or BANK_LINE.search(_yaml_bytes(path)))


def _may_name_files(file: Path) -> bool:
    """Return whether a file may have `include` or `sittings`, without taking the time to parse it."""
    return bool(NAMES_FILES.search(_yaml_bytes(file)))


def _yaml_bytes(file: Path) -> bytes:
    """Return a YAML file's bytes without the zero bytes of UTF-16. Any other file gives no bytes."""
    with suppress(IccReportError):
        if file.suffix.lower() in YAML_SUFFIXES and os.path.isfile(file):
            return read_bytes(file).replace(b"\0", b"")
    return b""


def _folders_above(file: Path) -> Iterator[Path]:
    """Yield a file's folder and the few above it, stopping at the root of a Git repository."""
    for folder in file.parents[:FOLDERS_SEARCHED]:
        yield folder
        if os.path.exists(folder / ".git"):
            return
