"""The PDF format. WeasyPrint lays out a document in parts of consecutive pages, which are then joined into one file."""
