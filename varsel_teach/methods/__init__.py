"""scikit-learn estimators that no well-kept library offers."""
