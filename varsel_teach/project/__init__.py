"""A whole analysis of one's own data, as a report."""
