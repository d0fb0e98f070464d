"""Studies: many variants of a level, searched on one grid with one set of seeds, and what differs between them."""
