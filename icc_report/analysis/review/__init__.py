"""Reviewers' decisions, checked against the bank as it is now."""
