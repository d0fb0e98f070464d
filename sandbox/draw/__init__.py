"""The one drawing path, shared by the window, screenshots, animations and pictures."""
