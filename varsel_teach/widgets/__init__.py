"""One file per widget. They show results and compute no statistics."""
