"""Searches over models. Each returns its whole history as plain data."""
