"""Where jobs run. Whatever has many takes a `concurrent.futures` executor, and does not care which."""
