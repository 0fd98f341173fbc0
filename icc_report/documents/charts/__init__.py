"""Draw the charts of a report that need matplotlib."""
