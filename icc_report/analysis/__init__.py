"""Stage 3: a bank and its plugins become one immutable Analysis, which every output shows."""
