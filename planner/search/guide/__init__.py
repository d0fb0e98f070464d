"""What steers a search: a guided sampler, with its routes, its subgoals and reachable sets."""
