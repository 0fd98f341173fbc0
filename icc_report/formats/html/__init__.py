"""A document as an HTML page."""
