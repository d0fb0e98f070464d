"""The live simulation: four bots and the infected, on pymunk, under the Director."""
