// The level of the sound at each pitch, from 0 to 1. Without a sound, slow waves stand in for it.
uniform sampler2D spectrum;  // one row, from the lowest pitch to the highest
uniform vec4 phases;
uniform float sensitivity;

float idle_level(float pitch) {
    vec4 waves = sin(phases + pitch * vec4(-6.0, 15.0, -34.0, 2.0));
    return (0.46 + 0.16 * waves.x + 0.15 * waves.y + 0.11 * waves.z) * (0.85 + 0.15 * waves.w) * (1.0 - 0.35 * pitch);
}

float level_at(float pitch) {
    float level = sensitivity * (HAS_SOUND ? textureLod(spectrum, vec2(pitch, 0.5), 0.0).r : idle_level(pitch));
    // Loud sounds approach the full height gently, instead of being cut off flat.
    return tanh(min(1.5 * level, 8.0));
}
