"""Flooding sets of places through time, 64 places to a machine word."""
