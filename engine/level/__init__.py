"""The level model, its file and its checks."""
