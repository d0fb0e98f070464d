"""Tiled maps, tilesets and templates, in XML or JSON."""
