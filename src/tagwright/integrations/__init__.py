"""Thin adapters to other tools. Each needs the extra of its name."""
