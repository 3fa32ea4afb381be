"""The one exception that bad input raises."""


class LexaccessError(ValueError):
    """Input that cannot be used. The message gives the place, the cause and the cure."""
