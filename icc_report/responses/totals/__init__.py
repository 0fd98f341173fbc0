"""Checking the items against the file's own total."""
