"""Seeded levels of rooms, corridors and patrols, at any size."""
