"""The parts of a Word file, and how they refer to each other."""

from datetime import datetime
from io import BytesIO

from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.package import OpcPackage
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.opc.pkgwriter import PackageWriter

from icc_report.formats.word.markup import legible
from icc_report.formats.word.seal import DATE, SEAL_PLACE, sealed

LONGEST_PROPERTY = 255  # characters
KINDS = {
    "styles": (CONTENT_TYPE.WML_STYLES, RELATIONSHIP_TYPE.STYLES),
    "numbering": (CONTENT_TYPE.WML_NUMBERING, RELATIONSHIP_TYPE.NUMBERING),
    "fontTable": (CONTENT_TYPE.WML_FONT_TABLE, RELATIONSHIP_TYPE.FONT_TABLE),
    "settings": (CONTENT_TYPE.WML_SETTINGS, RELATIONSHIP_TYPE.SETTINGS),
    "header": (CONTENT_TYPE.WML_HEADER, RELATIONSHIP_TYPE.HEADER),
    "footer": (CONTENT_TYPE.WML_FOOTER, RELATIONSHIP_TYPE.FOOTER),
}


class Package:
    """Each method that adds a part gives the id by which the text refers to it."""

    def __init__(self) -> None:
        self.parts: dict[str, tuple[Part, str]] = {}  # by id, with what it is to the text
        self.images: dict[bytes, str] = {}

    def add(self, kind: str, xml: bytes, name: str = "") -> str:
        return self._add(f"/word/{name or kind}.xml", xml, *KINDS[kind])

    def add_image(self, data: bytes, media_type: str) -> str:
        """Under a number, since a picture's own name may give an answer away."""
        if data not in self.images:
            suffix = media_type.removeprefix("image/").removesuffix("+xml")
            name = f"/word/media/image{len(self.images) + 1}.{suffix}"
            self.images[data] = self._add(name, data, media_type, RELATIONSHIP_TYPE.IMAGE)
        return self.images[data]

    def _add(self, name: str, data: bytes, content_type: str, relation: str) -> str:
        reference = f"rId{len(self.parts) + 1}"
        self.parts[reference] = Part(PackURI(name), content_type, data), relation
        return reference

    def saved(self, text: bytes, title: str, language: str) -> bytes:
        main = Part(PackURI("/word/document.xml"), CONTENT_TYPE.WML_DOCUMENT_MAIN, text)
        for reference, (part, relation) in self.parts.items():
            main.rels.add_relationship(relation, part, reference)
        package = OpcPackage()
        package.relate_to(main, RELATIONSHIP_TYPE.OFFICE_DOCUMENT)
        properties = package.core_properties
        properties.title = legible(title)[:LONGEST_PROPERTY]
        properties.language = language
        properties.author = properties.last_modified_by = "icc-report"
        properties.created = properties.modified = datetime(*DATE)
        properties.identifier = SEAL_PLACE
        parts = [main, package.part_related_by(RELATIONSHIP_TYPE.CORE_PROPERTIES)]
        parts += [part for part, _relation in self.parts.values()]
        output = BytesIO()
        # The package's own `save` would search for each part.
        PackageWriter.write(output, package.rels, parts)  # type: ignore[no-untyped-call]
        return sealed(output.getvalue())
