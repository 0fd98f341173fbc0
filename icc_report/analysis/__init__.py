"""From a bank and its responses to results: an Analysis, a Comparison or a calibrated bank."""
