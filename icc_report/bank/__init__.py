"""Read a bank, reporting every problem with its line, and write a bank as YAML."""
