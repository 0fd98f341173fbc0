"""Assemble the parts of a Word file, and the relationships between them, into a zip archive."""

from typing import NamedTuple

from icc_report.formats.word.markup import DECLARATION, NAMESPACES, escaped
from icc_report.support.saving.checksum import ZIP_PROPERTIES, zip_with_checksum

LONGEST_PROPERTY = 255  # characters
DATE = "2000-01-01T00:00:00Z"  # fixed, for reproducible bytes
PACKAGE_SCHEMAS = "http://schemas.openxmlformats.org/package/2006"
PACKAGE_TYPE = "application/vnd.openxmlformats-package.{}+xml"
WORD_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml.{}+xml"
MAIN_PART = "word/document.xml"
PROPERTY_NAMESPACES = (
    f'xmlns:cp="{PACKAGE_SCHEMAS}/metadata/core-properties" xmlns:dc="http://purl.org/dc/elements/1.1/" '
    'xmlns:dcterms="http://purl.org/dc/terms/" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"'
)


class Part(NamedTuple):
    """One file inside the archive."""

    name: str  # its path from the folder word/
    kind: str  # the last word of its relationship's type, such as "styles" or "image"
    content_type: str
    data: bytes


class Package:
    """A Word file that is being built. Each method that adds a part returns the id by which the text refers to it."""

    def __init__(self) -> None:
        self.parts: dict[str, Part] = {}  # by id
        self.images: dict[bytes, str] = {}

    def add(self, kind: str, xml: bytes, name: str = "") -> str:
        """Add an XML part, such as the styles. Its file is named after its kind, unless `name` is given."""
        return self._add(Part(f"{name or kind}.xml", kind, WORD_TYPE.format(kind), xml))

    def add_image(self, data: bytes, media_type: str) -> str:
        """Add a picture, unless the same picture was added before, and return its id.

        Its file is named image1, image2 and so on, because the original name might reveal an item's answer.
        """
        if data not in self.images:
            suffix = media_type.removeprefix("image/").removesuffix("+xml")
            name = f"media/image{len(self.images) + 1}.{suffix}"
            self.images[data] = self._add(Part(name, "image", media_type, data))
        return self.images[data]

    def _add(self, part: Part) -> str:
        reference = f"rId{len(self.parts) + 1}"
        self.parts[reference] = part
        return reference

    def saved(self, text: bytes, title: str, language: str) -> bytes:
        """Return the bytes of the .docx file. `text` is the XML of word/document.xml."""
        content_types = {
            MAIN_PART: WORD_TYPE.format("document.main"),
            ZIP_PROPERTIES: PACKAGE_TYPE.format("core-properties"),
            **{f"word/{part.name}": part.content_type for part in self.parts.values()},
        }
        from_package = [
            ("rId1", f"{NAMESPACES['r']}/officeDocument", MAIN_PART),
            ("rId2", f"{PACKAGE_SCHEMAS}/relationships/metadata/core-properties", ZIP_PROPERTIES),
        ]
        from_text = [(reference, f"{NAMESPACES['r']}/{part.kind}", part.name) for reference, part in self.parts.items()]
        return zip_with_checksum(
            {
                "[Content_Types].xml": _content_types(content_types),
                "_rels/.rels": _relationships(from_package),
                MAIN_PART: text,
                "word/_rels/document.xml.rels": _relationships(from_text),
                ZIP_PROPERTIES: _properties(title, language),
                **{f"word/{part.name}": part.data for part in self.parts.values()},
            }
        )


def _content_types(by_name: dict[str, str]) -> bytes:
    elements = [
        f'<Default Extension="rels" ContentType="{PACKAGE_TYPE.format("relationships")}"/>',
        '<Default Extension="xml" ContentType="application/xml"/>',
        *(f'<Override PartName="/{name}" ContentType="{content_type}"/>' for name, content_type in by_name.items()),
    ]
    return _xml("Types", f'xmlns="{PACKAGE_SCHEMAS}/content-types"', elements)


def _relationships(relationships: list[tuple[str, str, str]]) -> bytes:
    elements = [
        f'<Relationship Id="{reference}" Type="{kind}" Target="{target}"/>' for reference, kind, target in relationships
    ]
    return _xml("Relationships", f'xmlns="{PACKAGE_SCHEMAS}/relationships"', elements)


def _properties(title: str, language: str) -> bytes:
    elements = [
        f"<dc:title>{escaped(title[:LONGEST_PROPERTY])}</dc:title>",
        f"<dc:language>{escaped(language)}</dc:language>",
        "<dc:creator>icc-report</dc:creator>",
        "<cp:lastModifiedBy>icc-report</cp:lastModifiedBy>",
        "<cp:revision>1</cp:revision>",
        f'<dcterms:created xsi:type="dcterms:W3CDTF">{DATE}</dcterms:created>',
        f'<dcterms:modified xsi:type="dcterms:W3CDTF">{DATE}</dcterms:modified>',
    ]
    return _xml("cp:coreProperties", PROPERTY_NAMESPACES, elements)


def _xml(root: str, namespaces: str, elements: list[str]) -> bytes:
    return f"{DECLARATION}\n<{root} {namespaces}>{''.join(elements)}</{root}>".encode()
