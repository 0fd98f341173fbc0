"""Checksums that are stored inside the output files, so that a later run can tell whether a file was edited.

A stored checksum is computed from the file as it was before the checksum was added. Users' files already hold checksums
in these forms, so the forms must stay valid.
"""

import re
import zipfile
import zlib
from collections.abc import Mapping
from hashlib import sha256
from io import BytesIO

LENGTH = 24  # hexadecimal digits
# The formats in which we store a checksum.
SUFFIXES = (".html", ".md", ".txt", ".yaml", ".yml", ".svg", ".pdf", ".png", ".docx", ".xlsx")

MARKUP_LINE = b"\n\n<!-- icc-report %s -->\n"  # for HTML, Markdown and SVG
TEXT_LINE = b"\n\n[icc-report %s]\n"
YAML_LINE = b"# icc-report %s\n"
PDF_LINE = b"%% icc-report %s\n"
PNG_END_LENGTH = 12  # bytes of the IEND chunk, which must stay last

ZIP_START = b"PK\x03\x04"
ZIP_PROPERTIES = "docProps/core.xml"
ZIP_PROPERTIES_END = b"</cp:coreProperties>"
ZIP_IDENTIFIER = b"<dc:identifier>icc-report:%s</dc:identifier>"
ZIP_DATE = (2000, 1, 1, 0, 0, 0)  # fixed, so that the output is reproducible

Entry = tuple[str, int, int]  # the name, size and CRC of a part of a zip package


def checksum(data: bytes) -> str:
    """Return the checksum of the data. CRLF and LF line ends give the same checksum, because git may convert them."""
    return sha256(data.replace(b"\r\n", b"\n")).hexdigest()[:LENGTH]


def add_to_text(text: bytes, line: bytes) -> bytes:
    """Return the text with its checksum in a last line. `line` is MARKUP_LINE, TEXT_LINE or YAML_LINE."""
    return text + line % checksum(text).encode()


def add_to_pdf(pdf: bytes) -> bytes:
    """Return the PDF with its checksum in a comment. The comment follows all objects, so no offset changes."""
    end = pdf.rindex(b"startxref")
    return pdf[:end] + PDF_LINE % checksum(pdf).encode() + pdf[end:]


def add_to_png(png: bytes) -> bytes:
    """Return the PNG with its checksum in a text chunk."""
    return png[:-PNG_END_LENGTH] + _png_chunk(checksum(png).encode()) + png[-PNG_END_LENGTH:]


def zip_with_checksum(parts: Mapping[str, bytes]) -> bytes:
    """Return the parts of a Word or Excel file as a zip package, with its checksum in the document's properties."""
    identifier = ZIP_IDENTIFIER % _zip_checksum([_entry(name, data) for name, data in parts.items()])
    properties = parts[ZIP_PROPERTIES].replace(ZIP_PROPERTIES_END, identifier + ZIP_PROPERTIES_END)
    output = BytesIO()
    with zipfile.ZipFile(output, "w") as package:
        for name, data in {**parts, ZIP_PROPERTIES: properties}.items():
            info = zipfile.ZipInfo(name, ZIP_DATE)
            info.create_system = 0  # the same on every system
            package.writestr(info, data, zipfile.ZIP_DEFLATED)
    return output.getvalue()


def has_valid_checksum(data: bytes) -> bool:
    """Return whether a file holds a checksum that matches the rest of its content."""
    if data.startswith(ZIP_START):
        return _zip_has_valid_checksum(data)
    stored = data.rpartition(b"icc-report ")[2][:LENGTH]
    lines = [line % stored for line in (MARKUP_LINE, TEXT_LINE, YAML_LINE, PDF_LINE)]
    additions = [*lines, *(line.replace(b"\n", b"\r\n") for line in lines), _png_chunk(stored)]
    return any(checksum(data.replace(added, b"", 1)).encode() == stored for added in additions if added in data)


def _png_chunk(value: bytes) -> bytes:
    text = b"Comment\0icc-report " + value
    return len(text).to_bytes(4) + b"tEXt" + text + zlib.crc32(b"tEXt" + text).to_bytes(4)


def _entry(name: str, data: bytes) -> Entry:
    return name, len(data), zlib.crc32(data)


def _zip_checksum(entries: list[Entry]) -> bytes:
    return checksum(repr(entries).encode()).encode()


def _zip_has_valid_checksum(data: bytes) -> bool:
    """Return whether a Word or Excel file has a checksum that matches the names, sizes and CRCs of its parts."""
    try:
        with zipfile.ZipFile(BytesIO(data)) as package:
            listed = [(info.filename, info.file_size, info.CRC) for info in package.infolist()]
            properties = package.read(ZIP_PROPERTIES)
    except Exception:  # a damaged archive raises many types
        return False
    original = _entry(ZIP_PROPERTIES, re.sub(ZIP_IDENTIFIER % rb"\w+", b"", properties))
    entries = [original if entry[0] == ZIP_PROPERTIES else entry for entry in listed]
    without_properties = [entry for entry in entries if entry != original]  # version 0.2 did so for Word files
    return any(ZIP_IDENTIFIER % _zip_checksum(each) in properties for each in (entries, without_properties))
