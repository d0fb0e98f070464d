"""What a level is, and how it plays."""
