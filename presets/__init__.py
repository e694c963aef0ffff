"""Ready scenes, a folder for each effect."""
