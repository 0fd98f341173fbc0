"""Turn results into a Document, which says what a report contains and in what order.

Nothing here computes psychometrics, and nothing here writes a file.
"""
