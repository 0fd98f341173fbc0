"""From results to a Document: what is said, and in what order. Nothing here computes psychometrics."""
