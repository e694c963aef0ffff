// For vertex shaders that emit the strokes of effects/kit/glow.py. Each stroke is drawn twice: sharp on the frame, and,
// with HAZE, on the small target that is blurred into its glow. Points are in short sides from the frame's centre.
#include "lib/frame.glsl"

uniform sampler2D ring;  // one full turn of the ring of colours
uniform float ring_turn, bands, glow_brightness;
uniform vec2 deepening;    // the exponents that make a pale colour richer, for the sharp stroke and for its glow
uniform vec2 luma_range;   // a sharp stroke is whitened or darkened until its luma lies in this range
uniform float on_pale;     // 1 if the light is seen against a pale colour, and otherwise 0
uniform vec2 frame_sides;  // the frame's width and height in short sides

out vec4 stroke_color;
out vec4 stroke_shape;  // in samples: the offset along and across the stroke, its straight half length, its half width

const float HAZE_HEADROOM = 4.0;      // as in haze.frag
const float HAZE_LINE_WIDTH = 0.012;  // as in glow.py

// The premultiplied colour at a place on the ring. `heat` whitens a sharp stroke, unless it lies on a pale colour.
vec4 light_color(float place, float strength, float heat) {
    vec3 color = textureLod(ring, vec2(place * bands + ring_turn, 0.5), 0.0).rgb;
    float strongest = max(max(color.r, color.g), max(color.b, 1e-4));
    color = strongest * pow(max(color / strongest, 1e-4), vec3(HAZE ? deepening.y : deepening.x));
    if (HAZE) return vec4(glow_brightness * color, 1.0) * strength / HAZE_HEADROOM;
    float luma = clamp(dot(color, vec3(0.2126, 0.7152, 0.0722)), 1e-4, 0.9999);
    color = mix(color, vec3(1.0), max(luma_range.x - luma, 0.0) / (1.0 - luma)) * min(luma_range.y / luma, 1.0);
    return vec4(mix(color, vec3(1.0), heat * (1.0 - on_pale)), 1.0) * min(strength, 1.0);
}

// Emits one corner of a stroke with round ends. `corner` is -1 or 1 along and across it, or 0 along a continuous line.
// `direction` has length 1, or more at a line's mitred bend.
void emit_stroke(vec2 centre, vec2 direction, vec2 corner, float half_length, float width, vec4 color) {
    vec2 scale = frame_size / frame_sides;
    // A stroke that is thinner than a sample is drawn fainter instead, so that it does not flicker.
    float wanted = 0.5 * width * scale.y, half_width = max(wanted, 0.5);
    vec2 offset = corner * (vec2(half_length * scale.y, 0.0) + half_width + 1.0);
    vec2 pixel = 0.5 * frame_size + centre * scale + offset.x * direction + offset.y * vec2(-direction.y, direction.x);
    gl_Position = clip_from_pixel(pixel);
    stroke_shape = vec4(offset, half_length * scale.y, half_width);
    stroke_color = color * (wanted / half_width);
}

// Emits one side of a continuous line, as part of a triangle strip. Its glow does not depend on its width.
void emit_line(vec2 point, vec2 direction, float width, vec4 color) {
    emit_stroke(point, direction, vec2(0.0, float(gl_VertexID & 1) * 2.0 - 1.0), 0.0, HAZE ? HAZE_LINE_WIDTH : width, color);
}
