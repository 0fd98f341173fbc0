"""Writing the parts' tags into the joined book as one tree, with the links that they hold."""

import pikepdf
from pikepdf import Array, Dictionary, Name

from icc_report.formats.pdf.navigation import Navigation
from icc_report.formats.pdf.page_numbers import Stamps
from icc_report.formats.pdf.tags import Area, Mark, Tag
from icc_report.support.language import _


class Structure:
    def __init__(self, book: pikepdf.Pdf, navigation: Navigation, stamps: Stamps) -> None:
        self.book, self.navigation, self.stamps = book, navigation, stamps
        self.sheets = navigation.sheets
        # The way back, from each page's marks and from each link to its tag.
        self.mark_owners: list[list[pikepdf.Object | None]] = [[None] * page.marks for page in navigation.pages]
        self.link_owners: list[pikepdf.Object] = []

    def write(self, document: Tag) -> None:
        root = self.book.make_indirect(Dictionary(Type=Name.StructTreeRoot))
        root.K = self._element(document, root)
        owners = [*(self.book.make_indirect(Array(marks)) for marks in self.mark_owners), *self.link_owners]
        root.ParentTree = Dictionary(Nums=[each for pair in enumerate(owners) for each in pair])
        root.ParentTreeNextKey = len(owners)
        for number, sheet in enumerate(self.sheets):
            sheet.StructParents = number
            sheet.Tabs = Name.S  # the Tab key follows the tags
        self.book.Root.StructTreeRoot = root
        self.book.Root.MarkInfo = Dictionary(Marked=True)

    def _element(self, tag: Tag, parent: pikepdf.Object) -> pikepdf.Object:
        element = self.book.make_indirect(pikepdf.Object.parse(_opening(tag)))
        element["/P"] = parent
        if tag.description and tag.role != "Link":
            element["/Alt"] = tag.description
        if tag.language:
            element["/Lang"] = tag.language
        own_page = next((kid.page for kid in tag.kids if not isinstance(kid, Tag)), None)
        if own_page is not None:
            element["/Pg"] = self.sheets[own_page]
        kids: list[pikepdf.Object | int] = []
        for kid in tag.kids:
            if isinstance(kid, Tag):
                kids.append(self._element(kid, element))
            elif isinstance(kid, Mark):
                self.mark_owners[kid.page][kid.number] = element
                if kid.page == own_page:
                    kids.append(kid.number)
                else:
                    kids.append(Dictionary(Type=Name.MCR, Pg=self.sheets[kid.page], MCID=kid.number))
            else:
                kids += self._link(kid, tag.description, element)
        element["/K"] = kids[0] if len(kids) == 1 else Array(kids)
        tag.kids.clear()  # a long book has hundreds of thousands
        return element

    def _link(self, area: Area, description: str, element: pikepdf.Object) -> list[pikepdf.Object | int]:
        """Its annotation, after the page number if it is a blank for one."""
        place = self.navigation.place_of(area)
        if place is None and area.kind != "external":
            return []
        kids: list[pikepdf.Object | int] = []
        if place and area.kind == "blank":
            owners = self.mark_owners[area.page]
            self.stamps.fill(area.page, area.rectangle, shown_page=place[0], mark=len(owners))
            kids.append(len(owners))
            owners.append(element)
            description = _("Page {page} of {pages}", page=place[0] + 1, pages=len(self.sheets))
        annotation = self.navigation.add_link(area, description or area.target)
        annotation.StructParent = len(self.sheets) + len(self.link_owners)
        self.link_owners.append(element)
        return [*kids, Dictionary(Type=Name.OBJR, Obj=annotation, Pg=self.sheets[area.page])]


def _opening(tag: Tag) -> bytes:
    """Return a tag's role and attributes in PDF's syntax, where a word is a name, with a slash before it."""
    if not tag.attributes:
        return f"<</S /{tag.role}>>".encode()
    items = tag.attributes.items()
    pairs = " ".join(f"/{key} /{value}" if isinstance(value, str) else f"/{key} {value}" for key, value in items)
    return f"<</S /{tag.role} /A <</O /Table {pairs}>>>>".encode()
