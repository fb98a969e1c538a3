"""From a folder of copies to marks, feedback and a class report."""
