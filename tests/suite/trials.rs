//! How a trial is run.
