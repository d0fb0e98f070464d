"""What steers a search: a guided sampler, and the routes that it follows."""
