"""The built-in response importers, in the order in which they are asked."""

from icc_report import ResponseImporter, hookimpl
from icc_report.builtin.response_importers import (
    blackboard,
    canvas,
    google_forms,
    gradescope,
    json_lines,
    microsoft_forms,
    moodle,
    pyirt,
    qualtrics,
    statistical_files,
    table,
    wjx,
    zipgrade,
)


@hookimpl
def icc_response_importers() -> list[ResponseImporter]:
    not_tables = [statistical_files, pyirt, json_lines]
    tools = [gradescope, canvas, blackboard, zipgrade, qualtrics, wjx, microsoft_forms, google_forms, moodle]
    return [module.IMPORTER for module in [*not_tables, *tools, table]]
