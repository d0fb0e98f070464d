"""What a batch of searches says about a level."""
