//! What each probe does.
