"""The types that hold responses at each stage, from the file to the sample that statistics are computed from."""
