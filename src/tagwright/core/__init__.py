"""The types that every other package speaks in: spans, examples, tag schemes and a model's description."""
