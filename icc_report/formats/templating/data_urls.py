"""Embed a file in a page as a data: URL."""

from base64 import b64encode

from markupsafe import Markup


def data_url(data: bytes, media_type: str = "image/svg+xml") -> Markup:
    """Return the data as a base64 data: URL."""
    return Markup(f"data:{media_type};base64,{b64encode(data).decode()}")
