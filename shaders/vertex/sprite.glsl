// Vertex shader helpers that draw a small square: as a point if POINTS is true, or else as an instanced four-vertex strip.
// Points cost a software renderer far less than instances, but their size is limited.
#include "lib/frame.glsl"

int sprite_number() {
    return POINTS ? gl_VertexID : gl_InstanceID;
}

// `centre` is in pixels from the tile's corner, and `half_side` is in pixels. A `half_side` of 0 draws nothing.
void place_sprite(vec2 centre, float half_side) {
    // GL drops a point whose centre is outside the tile, so the square is first clipped to the tile.
    vec2 low = max(centre - half_side, 0.0), high = min(centre + half_side, tile_size);
    vec2 place = mix(low, high, POINTS ? vec2(0.5) : vec2(gl_VertexID & 1, gl_VertexID >> 1));
    gl_PointSize = max(max(high.x - low.x, high.y - low.y), 1.0);
    gl_Position = all(lessThan(low, high)) ? vec4(place / tile_size * 2.0 - 1.0, 0.0, 1.0) : vec4(2.0, 2.0, 2.0, 1.0);
}
