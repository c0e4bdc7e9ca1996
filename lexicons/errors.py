"""The one error type that users are meant to see."""


class CodewordsError(Exception):
    """A job failed for a reason that the user can act on. The message gives the cause and the next step."""
