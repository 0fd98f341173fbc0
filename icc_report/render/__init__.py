"""Stage 4: an Analysis becomes bytes. Nothing here computes psychometrics."""
