"""The Word format. The parts of the file are written directly as XML text."""
