"""One module per lesson, named lesson_NN, each with a `bank`."""
