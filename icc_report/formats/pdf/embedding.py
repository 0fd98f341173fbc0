"""Make WeasyPrint embed each font file separately.

WeasyPrint identifies a font only by its family and style. If two versions of a family are installed, Pango takes
letters from both, but only the first is embedded. The glyph numbers of the second then draw the wrong letters.
"""

from hashlib import sha256
from string import ascii_uppercase
from typing import Any

from weasyprint.pdf.fonts import Font
from weasyprint.pdf.stream import Stream
from weasyprint.text.ffi import ffi, harfbuzz, pango
from weasyprint.text.fonts import get_pango_font_key

HEADER = int.from_bytes(b"head")  # the table with a font's version, dates and checksum
TAG_LENGTH = 6  # a PDF puts this many capital letters before the name of an embedded font


def embed_each_font_file() -> None:
    """Make WeasyPrint identify a font by its file too. It has no hook for this, so one method is replaced."""
    Stream.add_font = _add_font


def _add_font(stream: Any, pango_font: Any) -> tuple[Any, float]:
    """Do the work of WeasyPrint's Stream.add_font, but treat fonts with different "head" tables as different fonts."""
    style, description, size = get_pango_font_key(pango_font)
    header = _header(pango_font)
    if (style, header) not in stream._fonts:
        font = Font(pango_font, description, size)
        digest = sha256(font.hash.encode() + header).digest()
        tag = "".join(ascii_uppercase[byte % len(ascii_uppercase)] for byte in digest[:TAG_LENGTH])
        font.name = font.name.replace(font.hash.encode(), tag.encode(), 1)
        font.hash = tag
        stream._fonts[style, header] = font
    return stream._fonts[style, header], size


def _header(pango_font: Any) -> bytes:
    """Return the bytes of the font's head table."""
    face = harfbuzz.hb_font_get_face(pango.pango_font_get_hb_font(pango_font))
    table = ffi.gc(harfbuzz.hb_face_reference_table(face, HEADER), harfbuzz.hb_blob_destroy)
    length = ffi.new("unsigned int *")
    data = harfbuzz.hb_blob_get_data(table, length)
    return bytes(ffi.buffer(data, length[0]))
