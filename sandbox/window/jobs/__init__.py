"""Work in the background. None of it knows a mode or the state: it reports through `job.JobHost`."""
