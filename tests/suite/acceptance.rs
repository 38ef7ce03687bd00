//! What the platform would refuse or fail to run.
