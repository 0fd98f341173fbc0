"""Reading a bank, with every problem traced to its line, and writing one."""
