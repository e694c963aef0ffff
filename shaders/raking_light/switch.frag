// Draws the wakefulness (see wake.frag) for reduced motion, where it is the same everywhere. Taps switch it on and off.
#include "lib/input_history.glsl"

uniform float awake;
out vec4 result;

const float INITIAL_LEVEL = 0.6;

float level_after(float taps) {
    return taps < 1.0 ? INITIAL_LEVEL : mod(taps, 2.0);
}

void main() {
    int recent = 0;
    while (recent < MAX_EVENTS && recent_tap(recent).x < NEVER) recent++;
    // A tap may interrupt the change that the tap before it began.
    float level = level_after(tap_count() - float(recent));
    for (int index = recent - 1; index >= 0; index--) {
        float seconds = recent_tap(index).x - (index > 0 ? recent_tap(index - 1).x : 0.0);
        level = mix(level, level_after(tap_count() - float(index)), smoothstep(0.0, SWITCH_SECONDS, seconds));
    }
    result = vec4(mix(level, 1.0, awake));
}
