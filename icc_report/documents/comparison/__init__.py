"""Build the document that compares two versions of a bank."""
