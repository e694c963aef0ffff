// Draws the intact part of a word or logo, beneath the dots that have come loose from it. The result is premultiplied.
// Lengths are in the dots' space, and the mark lies in a plane through the origin.
#include "lib/frame.glsl"

uniform sampler2D mask, own_colors;
uniform sampler2D ramp;  // the palette, from left to right, for the parts that have no colour of their own
uniform sampler2D gone;  // 1 where the dots have left
uniform vec2 corner, span;
uniform float pixels_per_unit;
uniform mat2 mark_from_view;  // undoes the camera's rotation of x and y
uniform vec2 depth_gradient;  // the change of z per unit of the rotated x and y
out vec4 result;

// Inverts the perspective. A point appears at (x, y) * (1 + z), and z is linear in x and y, which gives a quadratic for z.
vec2 position_on_mark(vec2 seen) {
    float z = 0.5 * sqrt(max(1.0 + 4.0 * dot(depth_gradient, seen), 0.0)) - 0.5;
    return mark_from_view * seen / (1.0 + z);
}

void main() {
    vec2 seen = (pixel_from_fragment(gl_FragCoord) - 0.5 * frame_size) / pixels_per_unit;
    vec2 uv = (position_on_mark(seen) - corner) / span;
    vec4 own = textureLod(own_colors, uv, 0.0);
    float plain = max(textureLod(mask, uv, 0.0).r - own.a, 0.0);
    vec4 color = own + plain * vec4(textureLod(ramp, uv, 0.0).rgb, 1.0);
    result = color * (1.0 - textureLod(gone, uv, 0.0).r);
}
