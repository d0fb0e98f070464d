"""The AI Director of Left 4 Dead. It reads a snapshot of the team and returns orders; it moves nothing itself."""
