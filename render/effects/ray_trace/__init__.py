"""A path tracer for small scenes of spheres and planes, with an orbiting camera."""
