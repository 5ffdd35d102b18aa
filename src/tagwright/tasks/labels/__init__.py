"""Giving labels to texts, or to pairs of texts."""
