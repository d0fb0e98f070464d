"""What a person sees and presses."""

import os

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")  # its greeting would land in the JSON on standard output
os.environ.setdefault("SDL_WINDOWS_DPI_SCALING", "1")  # or else Windows draws the window small and stretches it
