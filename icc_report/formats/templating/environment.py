"""Set up Jinja, so that a user's templates folder is searched before the built-in templates."""

import mimetypes
import re
import traceback
from collections.abc import Mapping
from functools import cache
from io import BytesIO
from pathlib import Path
from typing import Any, cast

import jinja2
from markupsafe import Markup, escape

from icc_report.core.blocks import Link, Prose, Span, Strong, Text, spans
from icc_report.core.plugins.hooks import ContractError
from icc_report.documents.cards import geometry
from icc_report.formats.html.prose import prose
from icc_report.formats.html.side_by_side import in_rows
from icc_report.formats.maths.markup import as_image, formula, render_formulas
from icc_report.formats.templating.data_urls import data_url
from icc_report.formats.templating.paints import paints
from icc_report.formats.templating.template_checks import check_folder
from icc_report.formats.templating.theme import Theme, load_theme
from icc_report.support import limits
from icc_report.support.errors import IccReportError
from icc_report.support.files import read_bytes
from icc_report.support.language import _, ngettext
from icc_report.support.progress import track

# An entity counts as one character. Chinese is left out, because it can break without a space.
TAG_OR_LONG_WORD = re.compile(r"<[^>]*>|(?P<word>(?:&#?\w+;|[^\s<&\u2e80-\uffef]){25,})")
FIGURE_SPACE, PUNCTUATION_SPACE = "\u2007", "\u2008"  # as wide as a digit, and about half that


class Templates:
    """The templates and the theme for one output: the user's if there is a folder, and otherwise the built-in ones."""

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder
        self.jinja = _default_environment() if folder is None else _environment(folder)
        self.theme = cast(Theme, self.jinja.globals["theme"])

    def render(self, template: str | jinja2.Template, /, **context: Any) -> bytes:
        """Render a template as UTF-8. A mistake in a user's template is reported with its file and line.

        The output is encoded piece by piece, because one Chinese character doubles the memory of a long string.
        """
        output = BytesIO()
        try:
            output.writelines(map(str.encode, self.jinja.get_template(template).generate(context)))
            return output.getvalue()
        except jinja2.TemplateSyntaxError as error:
            file = error.filename or error.name
            hint = ". In CSS, put a space between { and #." if "end of comment" in str(error.message) else ""
            raise IccReportError(f"{file}:{error.lineno}: {error.message}{hint}") from error
        except Exception as error:
            # Jinja rewrites the traceback, so that a template's frames carry its own file and line.
            frames = [
                frame for frame in traceback.extract_tb(error.__traceback__) if self.is_user_template(frame.filename)
            ]
            if not frames:
                raise
            cause = f"there is no template {error}" if isinstance(error, jinja2.TemplateNotFound) else error
            raise IccReportError(f"{frames[-1].filename}:{frames[-1].lineno}: {cause}") from error

    def render_section(self, template: str | Path, context: Mapping[str, object]) -> str:
        """Render a plugin's template, which is given as text or as the path of a file."""
        name = template.name if isinstance(template, Path) else "template"
        source = template.read_text("utf-8") if isinstance(template, Path) else template
        try:
            with render_formulas(as_image):  # images work in every output format
                return self.jinja.from_string(source).render(context)
        except jinja2.TemplateSyntaxError as error:
            raise ContractError(f"{name}:{error.lineno}: {error.message}") from error
        except jinja2.TemplateError as error:
            frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename == "<template>"]
            raise ContractError(f"{name}:{frames[-1].lineno}: {error.message}") from error

    def is_user_template(self, file: str) -> bool:
        """Return whether the file is a template in the user's folder."""
        return (
            self.folder is not None
            and not file.endswith(".py")
            and Path(file).resolve().is_relative_to(self.folder.resolve())
        )


@cache
def _default_environment() -> jinja2.Environment:
    return _environment(None)


def _environment(folder: Path | None) -> jinja2.Environment:
    """Return a Jinja environment with the globals and filters that templates may use."""
    built_in = jinja2.PackageLoader("icc_report.templates", "")
    custom = [jinja2.FileSystemLoader(folder, encoding="utf-8-sig")] if folder else []
    environment = jinja2.Environment(
        loader=jinja2.ChoiceLoader([*custom, built_in, jinja2.PrefixLoader({"default": built_in}, delimiter=":")]),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        optimized=False,  # folding constants takes longer than it saves
    )

    def asset(name: str) -> Markup:
        """Return a file from the templates folder, such as a logo or a font, as a data: URL."""
        if folder is None or not (folder / name).resolve().is_relative_to(folder.resolve()):
            raise IccReportError(f"the asset '{name}' must be inside the templates folder")
        media_type, _encoding = mimetypes.guess_type(name)
        data = read_bytes((folder / name).resolve(), limits.FILE_BYTES)
        return data_url(data, media_type or "application/octet-stream")

    theme = load_theme(folder)
    environment.globals.update(_=_, ngettext=ngettext, asset=asset, track=track)
    environment.globals.update(theme=theme, paints=paints(theme), geometry=geometry)
    environment.filters.update(prose=prose, formula=formula, data_url=data_url, tabbed=_tabbed)
    environment.filters.update(inline=_inline, in_rows=in_rows, in_cells=_in_cells)
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "allow_nan": False, "separators": (",", ":")}
    if folder:
        check_folder(folder, environment)
    return environment


def _inline(text: Text) -> Markup:
    """Return a line of text as HTML, with its bold type, links and formulas."""
    return Markup(TAG_OR_LONG_WORD.sub(_breakable, "".join(map(_span, spans(text)))))


def _span(span: str | Span) -> str:
    if isinstance(span, Strong):
        return f"<b>{escape(span.text)!s}</b>"
    if isinstance(span, Link):
        return f'<a href="#{escape(span.anchor)!s}">{escape(span.text)!s}</a>'
    if isinstance(span, Prose):
        return prose(span.text, span.markdown)
    return str(escape(str(span))).replace("\n", "<br>")


def _breakable(match: re.Match[str]) -> str:
    """Let a long word, such as a URL, break anywhere. A table's column would otherwise be as wide as it."""
    return f'<span class="long-word">{match[0]}</span>' if match["word"] else match[0]


def _in_cells(numbers: list[str], tag: str) -> Markup:
    """Return printed numbers as the cells of a row. Escaping them together is far quicker than one by one."""
    return Markup(str(escape("\t".join(["", *numbers]))).replace("\t", f"<{tag}>"))


def _tabbed(cells: list[str], width: int, centred: bool = False) -> str:
    """Return a table's row as one line with tabs. WeasyPrint lays out a whole line as fast as a single cell."""
    padded = []
    for cell in cells:
        spare = max(width - len(cell), 0)
        if centred:
            whole, half = divmod(spare, 2)
            padded.append(FIGURE_SPACE * whole + PUNCTUATION_SPACE * half + cell)
        else:
            padded.append(FIGURE_SPACE * spare + cell)
    return "\t".join(padded)
