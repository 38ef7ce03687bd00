"""The size of a frame, under the name that evaluators import it by."""

from noj_sdk_common.serialization import MAX_FRAME_BYTES

__all__ = ["MAX_FRAME_BYTES"]
