//! Verdicts, sheets, baselines and many results.
