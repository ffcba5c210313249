"""The two ways in which a command can fail. Each message is written for the person who ran it."""


class InputError(Exception):
    """The call or its input was wrong. Exit status 2."""


class GraderFault(Exception):
    """The kit itself failed, so no grade may come of it. Exit status 3."""
