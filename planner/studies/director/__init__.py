"""Studies of the Director's game: variants of a level, each played on the same seeds."""
