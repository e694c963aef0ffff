// Halftone screens. Round dots grow with the tone, touch as a chequerboard at 50%, and then close up.
// Colours are premultiplied and sRGB-encoded. ONE_INK prints in `ink` alone, and otherwise four process inks are used.
#include "lib/color.glsl"
#include "lib/frame.glsl"
#include "lib/patch.glsl"

uniform sampler2D source;
uniform vec4 box;
uniform float pitch, angle;
uniform vec3 ink, paper;
out vec4 result;

const float TURN = 6.283185307;
const vec3 LUMA = vec3(0.3, 0.59, 0.11);
const vec3 CYAN = vec3(0.0, 0.68, 0.94), MAGENTA = vec3(0.96, 0.06, 0.58), YELLOW = vec3(1.0, 0.94, 0.05);
const vec3 BLACK = vec3(0.09, 0.08, 0.1);
// The usual printing angles, from the black screen: -30, 30 and -45 degrees.
const vec2 CYAN_AXIS = vec2(0.8660254, -0.5), MAGENTA_AXIS = vec2(0.8660254, 0.5);
const vec2 YELLOW_AXIS = vec2(0.7071068, -0.7071068);

// cos(TURN * turns) within 0.0002, by Hastings's polynomial. llvmpipe's own cos takes several times as long.
vec2 cos_of_turns(vec2 turns) {
    vec2 t = 4.0 * abs(fract(turns) - 0.5) - 1.0;
    return t * (1.5706268 + t * t * (0.0727102 * t * t - 0.6432292));
}

// A point's coordinates on axes that are turned to `direction`, which is a cosine and a sine.
vec2 turned(vec2 point, vec2 direction) {
    return vec2(dot(point, direction), point.y * direction.x - point.x * direction.y);
}

// The ink coverage of one sample at `place` on a screen, in pitches. The dots cover the share `tone` of the paper.
float inked(vec2 place, float tone) {
    vec2 waves = cos_of_turns(place);
    float hill = waves.x + waves.y;
    // The dots are where `hill` exceeds this level. The approximation is exact for small dots and at 50%.
    float small = min(tone, 1.0 - tone);
    float level = sign(0.5 - tone) * (2.0 - TURN * small + (2.0 * TURN - 8.0) * small * small);
    float slope = (sqrt(max(2.0 - dot(waves, waves), 0.0)) + 0.1) * TURN;
    float cover = clamp(0.5 + (hill - level) * pitch / slope, 0.0, 1.0);
    // Fade out dots, and gaps between dots, that are smaller than one sample.
    return mix(step(0.5, tone), cover, min(small * pitch * pitch, 1.0));
}

void main() {
    vec2 pixel = pixel_from_fragment(gl_FragCoord);
    vec4 picture = patch_at(source, box, pixel);
    vec3 color = clamp(straight_from_premultiplied(picture), 0.0, 1.0);
    vec2 direction = normalize(cos_of_turns(angle * (1.0 / TURN) - vec2(0.0, 0.25)));
    vec2 place = turned((pixel - 0.5 * frame_size) / pitch, direction);
    vec3 printed;
    if (ONE_INK) {
        // An ink that is lighter than the paper prints the highlights instead of the shadows.
        float lightness = dot(color, LUMA);
        float tone = dot(ink - paper, LUMA) > 0.0 ? lightness : 1.0 - lightness;
        printed = mix(paper, ink, inked(place, tone));
    } else {
        // Black ink replaces the others only in the shadows, which keeps the mid-tones colourful.
        float dark = 1.0 - max(color.r, max(color.g, color.b));
        float black = dark * smoothstep(0.1, 0.8, dark);
        vec3 tones = clamp((1.0 - color - black) / max(1.0 - black, 1e-3), 0.0, 1.0);
        printed = paper;
        printed *= mix(vec3(1.0), CYAN, inked(turned(place, CYAN_AXIS), tones.r));
        printed *= mix(vec3(1.0), MAGENTA, inked(turned(place, MAGENTA_AXIS), tones.g));
        printed *= mix(vec3(1.0), YELLOW, inked(turned(place, YELLOW_AXIS), tones.b));
        printed = mix(printed, BLACK, inked(place, black));
    }
    result = vec4(printed, 1.0) * picture.a;
}
