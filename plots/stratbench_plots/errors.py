class BadInputError(Exception):
    """The user's arguments or files are at fault. The command prints one line and exits 2."""
