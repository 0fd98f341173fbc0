"""The PDF format. WeasyPrint lays out a document in parts, which are then joined into one file."""
