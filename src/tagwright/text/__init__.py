"""Tokens, sentences and word features, as arrays."""
