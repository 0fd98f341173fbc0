"""Jinja, with a user's templates folder searched before ours."""

import mimetypes
import traceback
from functools import cache
from io import BytesIO
from pathlib import Path
from typing import Any, cast

import jinja2
from markupsafe import Markup

from icc_report import limits
from icc_report.errors import IccReportError
from icc_report.files import read_bytes
from icc_report.language import _, ngettext
from icc_report.progress import track
from icc_report.render.look import check_folder
from icc_report.render.maths import data_url, formula
from icc_report.render.prose import prose
from icc_report.render.theme import Theme, load_theme

FIGURE_SPACE, PUNCTUATION_SPACE = "\u2007", "\u2008"


class Templates:
    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder
        self.jinja = _default_environment() if folder is None else _environment(folder)
        self.theme = cast(Theme, self.jinja.globals["theme"])

    def render(self, template: str | jinja2.Template, /, **context: Any) -> bytes:
        """As UTF-8, piece by piece: one long string with a single Chinese character takes twice the memory."""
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
            frames = [frame for frame in traceback.extract_tb(error.__traceback__) if self.is_users(frame.filename)]
            if not frames:
                raise
            cause = f"there is no template {error}" if isinstance(error, jinja2.TemplateNotFound) else error
            raise IccReportError(f"{frames[-1].filename}:{frames[-1].lineno}: {cause}") from error

    def is_users(self, file: str) -> bool:
        return (
            self.folder is not None
            and not file.endswith(".py")
            and Path(file).resolve().is_relative_to(self.folder.resolve())
        )


@cache
def _default_environment() -> jinja2.Environment:
    return _environment(None)


def _environment(folder: Path | None) -> jinja2.Environment:
    ours = jinja2.PackageLoader("icc_report.templates", "")
    theirs = [jinja2.FileSystemLoader(folder, encoding="utf-8-sig")] if folder else []
    environment = jinja2.Environment(
        loader=jinja2.ChoiceLoader([*theirs, ours, jinja2.PrefixLoader({"default": ours}, delimiter=":")]),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )

    def asset(name: str) -> Markup:
        """A logo or font from the templates folder, as a data: URL."""
        if folder is None or not (path := (folder / name).resolve()).is_relative_to(folder.resolve()):
            raise IccReportError(f"the asset '{name}' must be inside the templates folder")
        return data_url(
            read_bytes(path, limits.FILE_BYTES), mimetypes.guess_type(name)[0] or "application/octet-stream"
        )

    environment.globals.update(_=_, ngettext=ngettext, asset=asset, track=track, theme=load_theme(folder))
    environment.filters.update(prose=prose, formula=formula, data_url=data_url, tabbed=_tabbed)
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "allow_nan": False, "separators": (",", ":")}
    if folder:
        check_folder(folder, environment)
    return environment


def _tabbed(cells: list[str], width: int, centred: bool = False) -> str:
    """A table row as one line. WeasyPrint lays out a line in the time it takes for one cell."""
    if centred:
        pads = (
            FIGURE_SPACE * (gap // 2) + PUNCTUATION_SPACE * (gap % 2) for gap in (max(width - len(c), 0) for c in cells)
        )
    else:
        pads = (FIGURE_SPACE * (width - len(cell)) for cell in cells)
    return "\t".join(pad + cell for pad, cell in zip(pads, cells, strict=True))
