"""A document for Word. Its parts are written as XML text: python-docx's paragraphs and tables take quadratic time."""
