"""Bundled data sets, users' files and simulation."""
