"""Write the tags into the joined PDF as its structure tree, together with the links that they contain."""

import pikepdf
from pikepdf import Array, Dictionary, Name

from icc_report.formats.pdf.navigation import Navigation
from icc_report.formats.pdf.page_numbers import PageNumbers
from icc_report.formats.pdf.tags import LinkArea, MarkedContent, Tag
from icc_report.support.language import _


class Structure:
    """Writes a tree of tags into a PDF."""

    def __init__(self, pdf: pikepdf.Pdf, navigation: Navigation, page_numbers: PageNumbers) -> None:
        self.pdf, self.navigation, self.page_numbers = pdf, navigation, page_numbers
        self.page_objects = navigation.page_objects
        # For the parent tree, which leads from each piece of marked content and each link back to its tag.
        self.content_owners: list[list[pikepdf.Object | None]] = [
            [None] * page.content_count for page in navigation.pages
        ]
        self.link_owners: list[pikepdf.Object] = []

    def write(self, document: Tag) -> None:
        """Write the structure tree and the parent tree, and declare that the PDF is tagged."""
        root = self.pdf.make_indirect(Dictionary(Type=Name.StructTreeRoot))
        root.K = self._element(document, root)
        owners = [
            *(self.pdf.make_indirect(Array(page_owners)) for page_owners in self.content_owners),
            *self.link_owners,
        ]
        root.ParentTree = Dictionary(Nums=[each for pair in enumerate(owners) for each in pair])
        root.ParentTreeNextKey = len(owners)
        for number, page_object in enumerate(self.page_objects):
            page_object.StructParents = number
            page_object.Tabs = Name.S  # the Tab key follows the tags
        self.pdf.Root.StructTreeRoot = root
        self.pdf.Root.MarkInfo = Dictionary(Marked=True)

    def _element(self, tag: Tag, parent: pikepdf.Object) -> pikepdf.Object:
        """Write a tag and everything inside it, and return the tag's PDF object."""
        element = self.pdf.make_indirect(pikepdf.Object.parse(_role_and_attributes(tag)))
        element["/P"] = parent
        if tag.description and tag.role != "Link":
            element["/Alt"] = tag.description
        if tag.language:
            element["/Lang"] = tag.language
        own_page = next((kid.page for kid in tag.kids if not isinstance(kid, Tag)), None)
        if own_page is not None:
            element["/Pg"] = self.page_objects[own_page]
        kids: list[pikepdf.Object | int] = []
        for kid in tag.kids:
            if isinstance(kid, Tag):
                kids.append(self._element(kid, element))
            elif isinstance(kid, MarkedContent):
                self.content_owners[kid.page][kid.number] = element
                if kid.page == own_page:
                    kids.append(kid.number)
                else:
                    kids.append(Dictionary(Type=Name.MCR, Pg=self.page_objects[kid.page], MCID=kid.number))
            else:
                kids += self._link(kid, tag.description, element)
        element["/K"] = kids[0] if len(kids) == 1 else Array(kids)
        tag.kids.clear()  # to save memory: a long document has hundreds of thousands of them
        return element

    def _link(self, area: LinkArea, description: str, element: pikepdf.Object) -> list[pikepdf.Object | int]:
        """Add a link, and return the children of its tag: the page number if one is printed, then the annotation."""
        position = self.navigation.position_of(area)
        if position is None and area.kind != "external":
            return []
        kids: list[pikepdf.Object | int] = []
        if position and area.kind == "blank":
            owners = self.content_owners[area.page]
            self.page_numbers.fill(area.page, area.rectangle, shown_page=position[0], content_number=len(owners))
            kids.append(len(owners))
            owners.append(element)
            description = _("Page {page} of {pages}", page=position[0] + 1, pages=len(self.page_objects))
        annotation = self.navigation.add_link(area, description or area.target)
        annotation.StructParent = len(self.page_objects) + len(self.link_owners)
        self.link_owners.append(element)
        return [*kids, Dictionary(Type=Name.OBJR, Obj=annotation, Pg=self.page_objects[area.page])]


def _role_and_attributes(tag: Tag) -> bytes:
    """Return a tag's role and attributes as a dictionary in PDF syntax, where a name starts with a slash."""
    if not tag.attributes:
        return f"<</S /{tag.role}>>".encode()
    items = tag.attributes.items()
    pairs = " ".join(f"/{key} /{value}" if isinstance(value, str) else f"/{key} {value}" for key, value in items)
    return f"<</S /{tag.role} /A <</O /Table {pairs}>>>>".encode()
