"""The document that compares two versions of a bank."""
