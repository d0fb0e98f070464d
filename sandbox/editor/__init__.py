"""The level editor: the document, what can be picked in it, and the tools."""
