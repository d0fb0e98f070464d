"""Pictures and animations, made with no display."""
