"""The one error that users are meant to see."""


class UserError(Exception):
    """Something a person can put right. The message names the cause, and is shown as it is."""
