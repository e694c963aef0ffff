vec3 halved(vec3 color) { return 0.5 * color; }
