"""A file for each command. So that `--help` is quick, what loads numba or pygame is imported where it is used."""
