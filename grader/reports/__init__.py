"""One small module per output."""
