"""One module for each output. They lay results out, and decide nothing."""
