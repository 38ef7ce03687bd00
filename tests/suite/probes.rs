//! What probing finds, in leaking and sound pairs.
