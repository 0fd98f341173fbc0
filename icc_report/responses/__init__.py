"""Context a table of responses and keying it, which gives ResponseData."""
