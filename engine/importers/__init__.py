"""Levels from the maps of other tools: file → Drawing → roles → Draft → text."""
