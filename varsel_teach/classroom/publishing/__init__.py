"""The course outside Jupyter: slides, a static site, Moodle questions."""
