// Calls mainSound() with one sample for each pixel. The user's macros apply here, so the names are long to avoid clashes.
#version 300 es
uniform int sound_first_sample;
uniform int sound_row_length;

void main() {
    ivec2 sound_pixel = ivec2(gl_FragCoord);
    int sound_sample = sound_first_sample + sound_pixel[1] * sound_row_length + sound_pixel[0];
    float sound_time = float(sound_sample) / iSampleRate;
#if MAIN_SOUND_TAKES_ONLY_TIME
    gl_FragColor = vec4(mainSound(sound_time), 0.0, 1.0);
#else
    gl_FragColor = vec4(mainSound(sound_sample, sound_time), 0.0, 1.0);
#endif
}
