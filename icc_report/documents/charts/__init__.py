"""The charts that matplotlib draws for a report."""
