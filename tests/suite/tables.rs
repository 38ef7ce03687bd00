//! Test data and public files, read as tables.
