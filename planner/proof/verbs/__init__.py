"""The proof of a level with verbs: its ladder, the fewest takedowns and stones, and the slack."""
