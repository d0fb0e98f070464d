"""Many runs under the Director, and what they say about a level."""
