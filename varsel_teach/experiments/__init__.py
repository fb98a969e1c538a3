"""The computations behind teaching widgets, as plain data."""
