"""Rapidly exploring random trees through space and time."""
