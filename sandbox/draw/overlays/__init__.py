"""One function for each thing that can be drawn over a level."""
