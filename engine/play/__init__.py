"""What a player did: the playthrough, its replay, and a person's own attempt."""
