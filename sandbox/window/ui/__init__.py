"""Widgets and keys. They know no mode, and not the state."""
