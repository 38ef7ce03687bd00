//! Findings grouped by the edit that fixes them.
