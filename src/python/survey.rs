//! What the code of an evaluator says about how to probe it.
