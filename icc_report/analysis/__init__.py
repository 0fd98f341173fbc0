"""This package turns a bank and its responses into results.

The results are an `Analysis`, a `Comparison`, a `Linking`, people's scores or a calibrated bank.
"""
