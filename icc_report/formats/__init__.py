"""The output formats. Each one turns a Document into the bytes of a file."""
