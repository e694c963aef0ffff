// Code that all the layers of light share: the memory strip, the wobble and the colours.
#include "lib/noise.glsl"
#include "relay/card.glsl"

uniform sampler2D strip;  // a row for each axis. x: warmth, exp(-cooling * age). y: the same, rising slowly behind a front
uniform sampler2D ring;   // one full turn of the ring of colours
uniform float ring_step;  // from one colour to the next
uniform float ring_turn, bands;
uniform vec3 light_color;  // unless the light is IRIDESCENT, the sum of its layers is multiplied by this
uniform float noise_scale, wobble;

// How much the brightest light turns white.
const float WHITENING = IRIDESCENT ? 1.0 : 0.0;

vec2 warmth_at(vec2 p) {
    return textureLod(strip, vec2(uv_from_point(p).x, vertical ? 0.75 : 0.25), 0.0).xy;
}

// The xy of fbm(). All octaves are read before any is used, so that a CPU waits for memory only once.
vec2 cloud_at(vec2 p, int octaves, float gain) {
    vec2 places[4];
    for (int octave = 0; octave < octaves; octave++) {
        places[octave] = noise_place(p, octave);
        p = NEXT_OCTAVE * p;
    }
    NoiseCell cells[4];
    for (int octave = octaves - 1; octave >= 0; octave--) cells[octave] = noise_cell(noise_cells, places[octave]);
    vec2 sum = vec2(0.0);
    for (int octave = octaves - 1; octave >= 0; octave--) sum = gain * sum + noise_in(cells[octave]);
    return sum;
}

// The wobble's displacement. The noise is stretched along x, or else a fast front would jitter instead of sway.
vec2 bend_at(vec2 p, int octaves) {
    return wobble * 0.0075 * cloud_at(p * vec2(0.45, 1.5) * noise_scale, octaves, 0.45);
}

// The colour that is `steps` colours further around the ring than the line's colour at this height.
vec3 color_at(vec2 p, float steps) {
    if (!IRIDESCENT) return vec3(1.0);
    return textureLod(ring, vec2(uv_from_point(p).y * bands + ring_turn + steps * ring_step, 0.5), 0.0).rgb;
}

// A front's brightness: 1 in its middle, and 0 at `reach` above and below. A front that grows from a dot starts short.
float along_front(float y, float reach) {
    float outward = y * y / (reach * reach);
    return max(1.0 - outward, 0.0) * max(1.0 - outward, 0.0);
}
