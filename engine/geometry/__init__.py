"""Exact plane geometry: shapes for preparing a level, kernels for asking about it."""
