"""The PDF: parts laid out by WeasyPrint, then bound into one document."""
