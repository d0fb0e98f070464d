"""Real players: their runs, read from files and set beside those of simulated players."""
