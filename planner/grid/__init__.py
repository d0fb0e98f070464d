"""The occupancy grid: for walls and for sight, each cell is never, maybe or always blocked."""
