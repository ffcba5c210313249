"""Scripts for the student's own machine. They go into the handout, so they hold no answer."""
