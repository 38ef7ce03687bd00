//! Moved.
