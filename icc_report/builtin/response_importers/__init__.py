"""The built-in response importers, in the order in which they are asked whether they recognise a file."""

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
    """Return the built-in response importers. The plain table is last, as it accepts the most files."""
    not_tables = [statistical_files, pyirt, json_lines]
    tools = [gradescope, canvas, blackboard, zipgrade, qualtrics, wjx, microsoft_forms, google_forms, moodle]
    return [module.IMPORTER for module in [*not_tables, *tools, table]]
