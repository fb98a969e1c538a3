"""The checker, and one bank of questions per lesson."""
