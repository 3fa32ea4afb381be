"""Measuring a corpus, and making its table."""
