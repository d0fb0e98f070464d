"""What happens over many playthroughs."""
