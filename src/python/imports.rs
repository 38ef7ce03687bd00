//! What a module imports.
