// Smooth noise that slides with time, read from the tile that effects/kit/noise.py bakes. A blob is about one unit wide.
// x and y are independent, with a standard deviation of 1. zw is the curl of x: a swirling flow with no divergence.
// The two pairs are in separate textures. Each texel holds the four corners of its cell, because one unfiltered read and
// an interpolation in the shader take a software renderer half as long as a filtered read.
uniform usampler2D noise_cells, curl_cells;
uniform float noise_blobs;  // the number of blobs across the tile
// How far each of the four octaves has slid, in tiles. In a loop, these offsets are constant and rotate by an angle.
uniform vec4 noise_slide_x, noise_slide_y;
uniform float noise_turn;

// Doubles the frequency and rotates by 37 degrees, so that no two octaves repeat along the same line.
const mat2 NEXT_OCTAVE = mat2(1.6, 1.2, -1.2, 1.6);

const float NOISE_TEXELS = 256.0;

// Unpacks two 16-bit numbers.
vec2 noise_corner(uint bits) {
    return vec2(int(bits & 65535u), int(bits >> 16));
}

struct NoiseCell {
    uvec4 corners;
    vec2 fraction;  // the position inside the cell, from 0 to 1
};

// `place` is in texels. The read is at a texel's centre, because near an edge a GPU may round to the next texel.
NoiseCell noise_cell(usampler2D cells, vec2 place) {
    return NoiseCell(textureLod(cells, (floor(place) + 0.5) / NOISE_TEXELS, 0.0), fract(place));
}

vec2 noise_in(NoiseCell cell) {
    vec2 top = mix(noise_corner(cell.corners.x), noise_corner(cell.corners.y), cell.fraction.x);
    vec2 bottom = mix(noise_corner(cell.corners.z), noise_corner(cell.corners.w), cell.fraction.x);
    return mix(top, bottom, cell.fraction.y) * (8.0 / 65535.0) - 4.0;
}

vec2 noise_place(vec2 p, int octave) {
    vec2 slide = vec2(noise_slide_x[octave], noise_slide_y[octave]);
    slide = cos(noise_turn) * slide + sin(noise_turn) * vec2(-slide.y, slide.x);
    return p * (NOISE_TEXELS / noise_blobs) - (slide * NOISE_TEXELS + 0.5);
}

vec4 noise(vec2 p, int octave) {
    vec2 place = noise_place(p, octave);
    NoiseCell plain = noise_cell(noise_cells, place), curl = noise_cell(curl_cells, place);
    return vec4(noise_in(plain), noise_in(curl));
}

// Each octave is half the size of the previous one, and `gain` times as strong.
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
