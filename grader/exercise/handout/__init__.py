"""Files for students. They are translated, and stand at the top of the handout."""
