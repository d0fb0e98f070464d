"""Levels from the maps of other tools: file → Drawing → roles → MapDraft → text."""
