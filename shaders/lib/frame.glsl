// A fragment's position in the whole frame. A large frame is drawn in tiles, and gl_FragCoord is relative to the tile.
// A "pixel" here is a sample of the whole frame, counted from its top left, with y down.
uniform vec2 frame_size;
uniform vec2 tile_origin;
uniform vec2 tile_size;
uniform float pixel_scale;  // samples per output pixel

vec2 pixel_from_fragment(vec4 frag_coord) {
    return frag_coord.xy + tile_origin;
}

vec4 clip_from_pixel(vec2 pixel) {
    return vec4((pixel - tile_origin) / tile_size * 2.0 - 1.0, 0.0, 1.0);
}

// Reads the texel under this fragment from an unfiltered texture that covers the tile. On llvmpipe, texelFetch is slower.
vec4 own_texel(sampler2D source, vec4 fragment) {
    return textureLod(source, fragment.xy / tile_size, 0.0);
}
