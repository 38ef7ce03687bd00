//! Test data in each format that caselens reads.
