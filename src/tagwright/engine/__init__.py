"""Tokens in, scores out: a saved network, run without PyTorch."""
