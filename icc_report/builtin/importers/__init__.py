"""The built-in importers, in the order in which they are asked whether they recognise a file."""

from icc_report import Importer, hookimpl
from icc_report.builtin.importers.parameter_tables import sheets
from icc_report.builtin.importers.parameter_tables.presets import PRESETS
from icc_report.builtin.importers.programs import bilog, flexmirt, parscale, pyirt, winsteps


@hookimpl
def icc_importers() -> list[Importer]:
    """Return the built-in importers of item parameters.

    Those for the output files of calibration programs come first. Then there is one for each kind of table in
    `PRESETS`.
    """
    programs = {"flexmirt": flexmirt, "bilog": bilog, "parscale": parscale, "winsteps": winsteps, "py-irt": pyirt}
    return [
        *(Importer(name, module.recognizes, module.read) for name, module in programs.items()),
        *map(sheets.importer, PRESETS),
    ]
