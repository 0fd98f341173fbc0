from icc_report import Writer, hookimpl


def to_review(analysis, options):
    return "\n".join(result.item.id for result in analysis.everything if result.needs_review).encode()


def outline(document, options):
    return "\n".join(chapter.title for chapter in document.chapters).encode()


@hookimpl
def icc_writers():
    return [Writer("review-list", ".ids", to_review), Writer("outline", ".outline", document=outline)]
