"""What steers a search: the scout, its routes and errands, and lifelines."""
