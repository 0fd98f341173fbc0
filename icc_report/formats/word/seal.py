"""Knowing a Word file that we wrote, and that nobody has saved since. This loads no library."""

import zipfile
from io import BytesIO

from icc_report.support.files import digest

PROPERTIES = "docProps/core.xml"
DATE = (2000, 1, 1, 0, 0, 0)  # of every part, so that bytes repeat
SEAL_PLACE = "icc-report:seal"  # the document's identifier, until it is sealed


def sealed(package: bytes) -> bytes:
    """The same parts with fixed dates, and a digest of them among the document's properties."""
    output = BytesIO()
    with zipfile.ZipFile(BytesIO(package)) as source, zipfile.ZipFile(output, "w") as target:
        for name in source.namelist():
            data = source.read(name)
            if name == PROPERTIES:
                data = data.replace(_identifier(SEAL_PLACE), _seal(source))
            entry = zipfile.ZipInfo(name, DATE)
            entry.create_system = 0  # the same on every system
            target.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return output.getvalue()


def is_our_word_file(data: bytes) -> bool:
    """A program that saves it again dates the parts anew, even if it changes none."""
    try:
        with zipfile.ZipFile(BytesIO(data)) as package:
            has_our_dates = all(entry.date_time == DATE for entry in package.infolist())
            return has_our_dates and _seal(package) in package.read(PROPERTIES)
    except Exception:  # a damaged archive raises many types
        return False


def _seal(package: zipfile.ZipFile) -> bytes:
    parts = [
        (entry.filename, entry.file_size, entry.CRC) for entry in package.infolist() if entry.filename != PROPERTIES
    ]
    return _identifier(f"icc-report:{digest(repr(parts).encode())}")


def _identifier(value: str) -> bytes:
    return f"<dc:identifier>{value}</dc:identifier>".encode()
