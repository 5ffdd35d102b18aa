"""Networks in PyTorch: word features, a context encoder and a head."""
