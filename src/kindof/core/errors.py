"""The one kind of error that is the user's to fix."""


class KindofError(ValueError):
    """Bad input or a missing resource. The message is one line and says what to change."""
