"""Errors meant for the user: each message names the cause and the cure."""


class VotError(Exception):
    """Something is wrong with the user's files or request."""


class UsageError(VotError):
    """The options cannot work, whatever the files hold."""


class WriteError(VotError):
    """An output cannot be written, which is no fault of the input's."""
