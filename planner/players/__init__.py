"""Simulated players, who play once, forward, on what they have seen, and make mistakes."""
