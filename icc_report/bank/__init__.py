"""Stage 1: what a bank is, and reading it with every problem traced to its line."""
