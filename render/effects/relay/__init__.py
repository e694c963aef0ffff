"""Each message sends a front of light across a card, and leaves a smoky trail that cools."""
