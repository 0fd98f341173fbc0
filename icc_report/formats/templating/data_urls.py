"""A file inside a page."""

from base64 import b64encode

from markupsafe import Markup


def data_url(data: bytes, media_type: str = "image/svg+xml") -> Markup:
    return Markup(f"data:{media_type};base64,{b64encode(data).decode()}")
