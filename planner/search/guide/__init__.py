"""What steers a search: the guide, its routes and subgoals, and lifelines."""
