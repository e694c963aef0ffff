// Places one disc: as a point if POINTS, or else as an instance of a four-vertex strip.
// A disc's lengths are on the stage, from the frame's centre; its colour is straight sRGB.
#include "lib/frame.glsl"
#include "particles/disc.glsl"

uniform float pixels_a_unit;
in vec4 disc;  // x, y, radius, blur
in vec4 color;
flat out vec4 shape;  // centre in the tile, radius, sigma
flat out vec4 paint;  // premultiplied

void main() {
    vec4 pixels = disc * pixels_a_unit;
    vec2 centre = pixels.xy + (0.5 * frame_size - tile_origin);
    // A disc under a pixel wide would twinkle, so it keeps that width and grows fainter.
    float radius = max(pixels.z, 0.5), thinned = pixels.z / radius;
    shape = vec4(centre, radius, 0.5 * pixels.w);
    paint = vec4(color.rgb, 1.0) * color.a * thinned * thinned;

    // GL drops a point whose centre is off the tile, so the point covers only the part of the disc that is on it.
    float reach = radius + BLURS_SEEN * pixels.w + 0.55;
    vec2 least = max(centre - reach, 0.0), most = min(centre + reach, tile_size);
    vec2 place = mix(least, most, POINTS ? vec2(0.5) : vec2(gl_VertexID & 1, gl_VertexID >> 1));
    gl_PointSize = max(max(most.x - least.x, most.y - least.y), 1.0);
    gl_Position = all(lessThan(least, most)) ? vec4(place / tile_size * 2.0 - 1.0, 0.0, 1.0) : vec4(2.0, 2.0, 2.0, 1.0);
}
