"""Collect a report's numbers, for JSON and for spreadsheets."""
