"""The built-in formats. Each loads its libraries only when it is used."""

from collections.abc import Mapping
from importlib import import_module

from icc_report.analysis.results import Analysis
from icc_report.hooks import WriteOptions, Writer, hookimpl


def _writer(name: str, suffix: str, module: str) -> Writer:
    def write(analysis: Analysis, options: WriteOptions) -> bytes | Mapping[str, bytes]:
        render = getattr(import_module(f"icc_report.render.{module}"), f"render_{name}")
        output: bytes | Mapping[str, bytes] = render(analysis, options)
        return output

    return Writer(name, suffix, write)


@hookimpl
def icc_writers() -> list[Writer]:
    return [
        _writer("html", ".html", "html"),
        _writer("pdf", ".pdf", "pdf.document"),
        _writer("json", ".json", "json"),
        _writer("markdown", ".md", "markdown.pages"),
        _writer("csv", ".csv", "spreadsheet"),
        _writer("xlsx", ".xlsx", "spreadsheet"),
    ]
