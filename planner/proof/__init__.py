"""Whether a level can be done unseen, and with how much time to spare."""
