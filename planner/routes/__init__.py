"""Which distinct routes a level's playthroughs take."""
