"""Makes small mistakes in a solution, and looks for new inputs that show those which the hidden cases miss."""
