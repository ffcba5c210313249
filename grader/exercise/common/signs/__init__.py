"""The mistakes that are known by a test of the evidence. The rest are wrong programs."""
