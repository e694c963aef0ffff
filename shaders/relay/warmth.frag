// Draws the memory strip as warmth: a row for the horizontal messages, and one for the vertical messages.
// Age jumps at a front, and filtering between two slots would move that jump in visible steps. So each slot's warmth is
// scaled by how far the front has passed it.
#include "lib/fronts.glsl"
#include "lib/cooling.glsl"

out vec4 result;

// The distances, in card widths, over which the trail and the smoke build up behind a front. Three slots hide their steps.
const vec2 EDGES = vec2(3.0 / float(SLOTS), 0.12);
// As a retired front dims, the end of its trail softens at this rate in card widths per second, up to this width.
const float SOFTENING = 0.6, MAX_SOFTENING = 0.25;

void main() {
    float place = gl_FragCoord.x / float(SLOTS);
    vec2 warmest = vec2(0.0);
    Crossing crossing;
    for (int index = 0; read_crossing(index, crossing); index++) {
        if (crossing.is_vertical != (gl_FragCoord.y > 1.0)) continue;
        float softened = clamp((RETIRING_SECONDS - crossing.gone) * SOFTENING, 0.0, MAX_SOFTENING);
        // The build-up narrows as a front reaches the far side, or else the last slots would stay cold.
        float closing = smoothstep(0.0, FADE_SHARE, 1.0 - progress_of(crossing));
        vec2 widths = EDGES * closing + (is_retired(crossing) ? softened : 0.0) + 1e-6;
        vec2 rise = smoothstep(0.0, 1.0, distance_behind(crossing, place) / widths);
        warmest = max(warmest, warmth_of(age_at(crossing, place)) * rise);
    }
    result = vec4(warmest, 0.0, 0.0);
}
