"""What the evaluator's SDK and the solution's have in common."""
