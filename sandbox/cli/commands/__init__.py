"""What the commands that run many variants of a level do."""
