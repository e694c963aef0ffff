"""File formats and their encoders."""
