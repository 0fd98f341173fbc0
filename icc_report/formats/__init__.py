"""From a Document to bytes, and from bytes to files."""
