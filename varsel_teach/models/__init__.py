"""From a formula to a design, and from a design to a fitted model."""
