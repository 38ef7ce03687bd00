//! Replies that need no solving, and what they score.
