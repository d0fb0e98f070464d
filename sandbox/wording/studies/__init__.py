"""Studies in words, the same in the terminal, the window and reports."""
