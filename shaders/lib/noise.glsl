// Smooth noise that slides with time, read from the tile that effects/kit/noise.py bakes. One unit holds about one blob.
// x and y are independent, with a deviation of 1. zw is the curl of x: a flow that swirls without bunching up.
uniform sampler2D noise_tile;
uniform float noise_blobs;  // across the tile
// How far each of the four octaves has slid, in tiles.
uniform vec4 noise_slide_x, noise_slide_y;

// Doubles, and turns by 37 degrees, so that no two octaves repeat along the same line.
const mat2 NEXT_OCTAVE = mat2(1.6, 1.2, -1.2, 1.6);

vec4 noise(vec2 p, int octave) {
    vec2 uv = p / noise_blobs - vec2(noise_slide_x[octave], noise_slide_y[octave]);
    return textureLod(noise_tile, uv, 0.0) * 8.0 - 4.0;
}

// Each octave is half the size of the last, and `gain` times as strong.
vec4 fbm(vec2 p, int octaves, float gain) {
    vec4 sum = vec4(0.0);
    float strength = 1.0;
    for (int octave = 0; octave < octaves; octave++) {
        sum += strength * noise(p, octave);
        p = NEXT_OCTAVE * p;
        strength *= gain;
    }
    return sum;
}
