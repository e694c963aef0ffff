"""The operations that users ask for: rendering a scene, checking its timing, and running a batch."""
