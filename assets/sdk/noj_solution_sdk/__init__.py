"""The solution's side of a Neuro OJ run, as caselens provides it."""

from .capability import (
    CapabilityConnectionError,
    CapabilityError,
    CapabilityNotFoundError,
    CapabilityRejectedError,
    call_capability,
)
from .registry import FunctionAlreadyRegisteredError, NotRegisteredError, get_registry, register

__all__ = [
    "CapabilityConnectionError",
    "CapabilityError",
    "CapabilityNotFoundError",
    "CapabilityRejectedError",
    "FunctionAlreadyRegisteredError",
    "NotRegisteredError",
    "call_capability",
    "get_registry",
    "register",
]
