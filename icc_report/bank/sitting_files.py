"""The files that a bank names as its sittings."""

import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from icc_report.bank.fields import Complain
from icc_report.bank.folder import BankFolder
from icc_report.bank.tree import Node
from icc_report.core.bank import Bank
from icc_report.support import limits
from icc_report.support.errors import IccReportError, quoted
from icc_report.support.files import YAML_SUFFIXES


def sitting_files(
    names: Sequence[Node], folder: BankFolder, own_files: Sequence[Path], complain: Complain
) -> dict[str, Path]:
    """Return each sitting's file by the sitting's name. A pattern may match none, as before the first sitting."""
    seen = set(map(os.path.realpath, own_files))
    paths: list[Path] = []
    for node in names:
        try:
            found = folder.yaml_files(str(node.value), "sittings")
        except IccReportError as error:
            complain(node, str(error))
            continue
        for path in found:
            if path.suffix.lower() not in YAML_SUFFIXES:
                remedy = "'icc-report calibrate' makes one from answers, and 'icc-report import' from parameters."
                complain(node, f"sittings {quoted(str(node.value))} is no YAML bank. {remedy}")
            elif os.path.realpath(path) not in seen:
                seen.add(os.path.realpath(path))
                paths.append(path)
        if len(paths) > limits.SITTINGS:
            complain(node, f"The bank is past the limit of {limits.SITTINGS} sittings.")
            return {}
    stems = Counter(path.stem for path in paths)
    return {path.stem if stems[path.stem] == 1 else folder.name_of(path): path for path in paths}


def as_a_sitting(bank: Bank, folder: BankFolder) -> Bank:
    """Return a sitting's bank with its origins stated, and its pictures named from the folder of the listing bank."""
    assert bank.path is not None
    scales = {name: replace(scale, origin=bank.origin_of(name)) for name, scale in bank.scales.items()}
    renamed = [
        replace(item, image=replace(item.image, name=folder.name_of(bank.path.parent / item.image.name)))
        for item in bank.everything
        if item.image
    ]
    return replace(bank.with_items(renamed), scales=scales, path=None, sources=bank.files)
