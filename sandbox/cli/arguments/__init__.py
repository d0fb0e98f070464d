"""Each command's arguments and help. These files import the work only once it is asked for."""
