"""This package turns answers into marks, by the rules that the bank, the key or the file states."""
