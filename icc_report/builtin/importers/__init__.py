"""The built-in importers, in the order in which they are asked whether they recognise a file."""

from icc_report.builtin.importers.programs import bilog, flexmirt, parscale, pyirt, winsteps
from icc_report.builtin.importers.tables import read
from icc_report.builtin.importers.tables.presets import LAYOUTS
from icc_report.hooks import Importer, hookimpl


@hookimpl
def icc_importers() -> list[Importer]:
    programs = {"flexmirt": flexmirt, "bilog": bilog, "parscale": parscale, "winsteps": winsteps, "py-irt": pyirt}
    return [
        *(Importer(name, module.recognizes, module.read) for name, module in programs.items()),
        *map(read.importer, LAYOUTS),
    ]
