"""From answers to marks, by the rules that the bank, the key or the file states."""
