"""Build the chapters of a report."""
