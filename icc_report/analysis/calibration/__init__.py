"""This package calibrates items: it estimates their parameters from responses, and returns a bank."""
