"""Load items' pictures from the bank's folder, and refuse any that could run a script or fetch a file."""

import re
import warnings
from io import BytesIO
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError, fromstring

from icc_report.bank.folder import BankFolder
from icc_report.core.items import Image
from icc_report.support import limits
from icc_report.support.errors import IccReportError, quoted
from icc_report.support.files import read_bytes

RASTER_FORMATS = ["PNG", "JPEG", "GIF", "WEBP"]
SVG_NAMESPACE = "http://www.w3.org/2000/svg"
ACTIVE_ELEMENTS = {"script", "foreignobject", "animate", "set", "handler"}
INSIDE = r"#|data:(image/(png|jpeg|gif|webp)|font/|application/(x-)?font)"
OUTSIDE_STYLE = re.compile(rf"@import|image-set|\\|url\(\s*+['\"]?+(?!{INSIDE})", re.IGNORECASE)


class ImageFolder:
    """A loader of one bank's pictures, which checks each file once and limits their total size."""

    def __init__(self, folder: BankFolder) -> None:
        self.folder = folder
        self.loaded: dict[str, Image] = {}
        self.embedded = 0  # bytes, counting a picture once for each item that shows it

    def load(self, name: str, part: Path | None) -> Image:
        """Read and check the picture file `name`, and return it as an `Image`.

        If the name was given in an included file, `part` is that file, and the name is relative to its folder. The name
        in the result is always relative to the folder of the bank's main file.
        """
        if self.embedded > limits.ALL_IMAGE_BYTES:
            limit = limits.ALL_IMAGE_BYTES // limits.MEGABYTE
            raise IccReportError(f"The items' images are past the limit of {limit} MB in all. Scale them down.")
        path = self.folder.file(name, "image", part and part.parent)
        if part:
            name = self.folder.name_of(path)
        if name not in self.loaded:
            data = read_bytes(path, limits.IMAGE_BYTES)
            check = _check_svg if name.lower().endswith(".svg") else _check_raster
            self.loaded[name] = Image(name, check(data, f"image {quoted(name)}"), data)
        self.embedded += len(self.loaded[name].data)
        return self.loaded[name]


def _check_raster(data: bytes, name: str) -> str:
    """Return the media type of a PNG, JPEG, GIF or WebP picture. Raise an error if it is damaged or too large."""
    import PIL.Image

    too_large = IccReportError(f"{name} is past the limit of {limits.IMAGE_PIXELS:,} pixels. Scale it down.")
    try:
        with warnings.catch_warnings(action="ignore"), PIL.Image.open(BytesIO(data), formats=RASTER_FORMATS) as image:
            if image.width * image.height > limits.IMAGE_PIXELS:
                raise too_large
            image.load()
            return "image/jpeg" if image.format == "MPO" else PIL.Image.MIME[str(image.format)]
    except PIL.Image.DecompressionBombError:
        raise too_large from None
    except (OSError, SyntaxError, ValueError) as error:
        raise IccReportError(f"{name} is damaged, or is not PNG, JPEG, GIF, WebP or SVG. Export it again.") from error


def _check_svg(data: bytes, name: str) -> str:
    """Return the media type of an SVG picture. Raise an error if it is damaged or unsafe."""
    active = IccReportError(f"{name} holds a script, HTML or a link to another file. Export it as plain SVG or PNG.")
    if re.search(rb"<!ENTITY|<\?xml-stylesheet", data.replace(b"\0", b"")):
        raise active
    try:
        root = fromstring(data)
    except (ParseError, ValueError, LookupError) as error:
        raise IccReportError(f"{name} is damaged ({error}). Export it again.") from error
    if root.tag != "{" + SVG_NAMESPACE + "}svg":
        raise IccReportError(f'{name} must start with <svg xmlns="{SVG_NAMESPACE}">. Export it again.')
    if any(_is_active(element) for element in root.iter()):
        raise active
    return "image/svg+xml"


def _is_active(element: Element) -> bool:
    """Return whether an SVG element could run a script or fetch a file."""
    tag = _local_name(element.tag)
    if tag in ACTIVE_ELEMENTS or "xhtml" in element.tag:
        return True
    if tag == "style" and OUTSIDE_STYLE.search("".join(element.itertext())):
        return True
    for key, value in element.attrib.items():
        links_outside = _local_name(key) in ("href", "src", "base") and not re.match(INSIDE, value)
        is_event_handler = _local_name(key).startswith("on")
        is_svg_attribute = not key.startswith("{")  # attributes in an editor's namespace may hold any text
        if links_outside or is_event_handler or (is_svg_attribute and OUTSIDE_STYLE.search(value)):
            return True
    return False


def _local_name(name: str) -> str:
    """Return the name of an XML element or attribute in lower case, without its namespace."""
    return name.rpartition("}")[2].lower()
