"""Scores, as counters that add."""
