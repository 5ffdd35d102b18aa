"""Running saved models, without PyTorch."""
