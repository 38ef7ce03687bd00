"""What a call to the solution can raise. Two of the names hide builtins, as on the platform."""

from __future__ import annotations


class SdkError(Exception):
    pass


class SolutionTimeoutError(SdkError):
    """The solution did not reply in time, or has died."""


class NotFoundError(SdkError):
    """The solution has no such function."""

    def __init__(self, message: str = "", fn: str | None = None, reason: str | None = None) -> None:
        super().__init__(message)
        self.fn = fn
        self.reason = reason


class RejectedError(SdkError):
    """The arguments cannot be sent."""


class SystemError(SdkError):
    """The solution raised an exception. Its text is the contestant's own: the message, and then the trace."""

    def __init__(self, message: str = "", trace: str = "") -> None:
        super().__init__(f"{message}\n{trace}" if trace else message)
        self.trace = trace


class ConnectionError(SystemError):
    """The channel to the judge is closed."""
