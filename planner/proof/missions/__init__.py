"""The proof of a mission: what can be done at all, what can be done unseen, and with how much time to spare."""
