"""Playtest a stealth or combat level before any person does."""
