// Positions one disc. Its lengths are in the dots' space, from the frame's centre. Its colour is sRGB with straight alpha.
#include "vertex/sprite.glsl"
#include "particles/disc.glsl"

uniform float pixels_per_unit;
in vec4 disc;  // x, y, radius, blur
in vec4 color;
flat out vec4 shape;  // centre in the tile, radius, sigma
flat out vec4 paint;  // premultiplied

void main() {
    vec4 pixels = disc * pixels_per_unit;
    vec2 centre = pixels.xy + (0.5 * frame_size - tile_origin);
    // A disc that is less than a pixel wide would flicker, so it is drawn one pixel wide and fainter instead.
    float radius = max(pixels.z, 0.5), shrinkage = pixels.z / radius;
    shape = vec4(centre, radius, 0.5 * pixels.w);
    paint = vec4(color.rgb, 1.0) * color.a * shrinkage * shrinkage;
    place_sprite(centre, radius + BLUR_EXTENT * pixels.w + 0.55);
}
