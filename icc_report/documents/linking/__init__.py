"""Build the document that describes a link between two banks."""
