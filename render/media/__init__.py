"""Users' text, fonts, images and audio as arrays."""
