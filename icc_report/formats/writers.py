"""The built-in Writer for each output format."""

from importlib import import_module

from icc_report.core.blocks import Document
from icc_report.core.plugins.hooks import Output, WriteOptions, Writer


def _writer(name: str, suffix: str, module: str) -> Writer:
    """Return a Writer that calls `render_<name>` in the module, which is imported only when the format is used."""

    def write(document: Document, options: WriteOptions) -> Output:
        render = getattr(import_module(f"icc_report.formats.{module}"), f"render_{name}")
        output: Output = render(document, options)
        return output

    return Writer(name, suffix, document=write)


WRITERS = {
    writer.name: writer
    for writer in [
        _writer("html", ".html", "html.document"),
        _writer("pdf", ".pdf", "pdf.parts"),
        _writer("word", ".docx", "word.document"),
        _writer("json", ".json", "data.json"),
        _writer("markdown", ".md", "markdown.pages"),
        _writer("csv", ".csv", "data.spreadsheet"),
        _writer("xlsx", ".xlsx", "data.spreadsheet"),
        _writer("text", ".txt", "plain_text"),
    ]
}
