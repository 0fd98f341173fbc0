"""A document for Word, whose parts are written as XML text."""
