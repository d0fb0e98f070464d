"""Patrols, vision and combat, each written once."""
