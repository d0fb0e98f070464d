"""The navigation mesh, and walking over it."""
