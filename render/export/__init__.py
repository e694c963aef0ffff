"""The output formats, their encoders, and the atomic writing of finished files."""
