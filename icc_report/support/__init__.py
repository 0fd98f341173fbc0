"""Plumbing that knows nothing of item response theory."""
