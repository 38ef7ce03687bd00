"""What can be sent, under the names that evaluators import it by."""

from noj_sdk_common.serialization import MAX_FRAME_BYTES, estimate_frame_size, validate_type

__all__ = ["MAX_FRAME_BYTES", "estimate_frame_size", "validate_type"]
