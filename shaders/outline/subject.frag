// Draws the mark's fill, or the image in its rounded window, between the ground and the lines.
#include "glow/ground.glsl"
#include "lib/patch.glsl"

uniform sampler2D picture, mask;  // the image or the mark's own colours, and the mark's coverage
uniform vec4 picture_box, window;  // corner and size, in samples
uniform float corner_radius;
uniform vec4 fill_color;
uniform vec3 ink;  // with REVERSED, replaces the colour of an image that would vanish on its backdrop
uniform float filled, opacity, right_to_left;
out vec4 result;

const float GLOW_IN_FRONT = 0.3;  // the share of the glow that lies over the subject
const float SWEEP = 0.45;         // the share of its time that the fill takes to cross the mark

vec4 image_at(vec2 pixel) {
    vec2 outside = abs(pixel - window.xy - 0.5 * window.zw) - 0.5 * window.zw + corner_radius;
    float distance = length(max(outside, 0.0)) + min(max(outside.x, outside.y), 0.0) - corner_radius;
    vec4 color = patch_at(picture, picture_box, pixel);
    if (REVERSED) color.rgb = ink * color.a;
    return color * clamp(0.5 - distance, 0.0, 1.0);
}

vec4 mark_at(vec2 pixel) {
    vec4 own = WITH_PICTURE ? patch_at(picture, picture_box, pixel) : vec4(0.0);
    float delay = SWEEP * abs(right_to_left - clamp((pixel.x - window.x) / window.z, 0.0, 1.0));
    float amount = smoothstep(0.0, 1.0, (filled - delay) * (1.0 / (1.0 - SWEEP)));
    return (own + fill_color * (patch_at(mask, picture_box, pixel).r - own.a)) * amount * opacity;
}

void main() {
    vec2 pixel = pixel_from_fragment(gl_FragCoord);
    vec4 glow = glow_here(), subject = IS_MARK ? mark_at(pixel) : image_at(pixel);
    subject = over(GLOW_IN_FRONT * glow, subject / max(subject.a, 1e-6)) * subject.a;
    result = finish(over(subject, over(glow, ground)), would_band(glow));
}
