"""The calls that `import stealthlab` gives. Drawing is imported only when results are saved."""
