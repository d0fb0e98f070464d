"""A sweep: every combination of some values of a level's keys."""
