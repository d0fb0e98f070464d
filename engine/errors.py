"""The one kind of error that is the user's to mend."""


class InputError(Exception):
    """Bad input. The message names the file, the place and the cause, one mistake to a line."""
