"""What a course decides for itself: the scale, lateness, changes by hand, and what students see."""
