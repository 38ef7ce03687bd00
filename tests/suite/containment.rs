//! What a run may use, and what it leaves behind.
