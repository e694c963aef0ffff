// Functions that give users' shaders the pointer trail, messages and the loop.
// A `pixel` argument is in the units of fragCoord: output pixels from the bottom left.
uniform sampler2D trail_field;  // top row first
uniform sampler2D message_strip;  // drawn by fronts/strip.frag
uniform vec2 output_size;
uniform float loop_seconds;  // 0 when the clip does not loop

// The pointer's trail: 1 under a fresh stroke, and 0 again a few seconds later.
// The field is coarse, so it is interpolated with a cubic B-spline, which also has a smooth slope. Four bilinear reads
// cover the sixteen cells, using the method of Sigg and Hadwiger.
float trail_at(vec2 pixel) {
    vec2 cells = vec2(textureSize(trail_field, 0));
    vec2 place = vec2(pixel.x, output_size.y - pixel.y) / output_size * cells - 0.5;
    vec2 part = fract(place), rest = 1.0 - part;
    vec2 first = rest * rest * rest / 6.0, last = part * part * part / 6.0;
    vec2 second = 2.0 / 3.0 - part * part + 3.0 * last, low = first + second;
    vec2 before = (floor(place) - 0.5 + second / low) / cells, after = (floor(place) + 1.5 + last / (1.0 - low)) / cells;
    vec2 left = vec2(textureLod(trail_field, before, 0.0).r, textureLod(trail_field, vec2(before.x, after.y), 0.0).r);
    vec2 right = vec2(textureLod(trail_field, vec2(after.x, before.y), 0.0).r, textureLod(trail_field, after, 0.0).r);
    vec2 rows = mix(right, left, low.x);
    return mix(rows.y, rows.x, low.y);
}

// Seconds since a message's front last crossed this column; 120 if none has.
float message_age(vec2 pixel) {
    int slots = textureSize(message_strip, 0).x;
    float place = clamp(pixel.x / output_size.x * float(slots) - 0.5, 0.0, float(slots - 1));
    float left = texelFetch(message_strip, ivec2(place, 0), 0).r;
    float right = texelFetch(message_strip, ivec2(min(int(place) + 1, slots - 1), 0), 0).r;
    // At a front, one slot is new and the next is old. Interpolating would invent an age, so the nearer slot is used.
    return abs(right - left) < 0.25 ? mix(left, right, fract(place)) : fract(place) < 0.5 ? left : right;
}

// The distance to the nearest front, in frame widths; about 1000 when none is crossing.
float front_distance(vec2 pixel) {
    vec4 distances = abs(texelFetch(message_strip, ivec2(0, 1), 0) - pixel.x / output_size.x);
    return min(min(distances.x, distances.y), min(distances.z, distances.w));
}

// Rounds a rate in radians per second so that it makes a whole, non-zero number of turns per loop.
// The rate is unchanged if the clip does not loop.
float loop_rate(float rate) {
    const float turn = 6.283185307;
    return loop_seconds > 0.0 ? sign(rate) * max(round(abs(rate) * loop_seconds / turn), 1.0) * turn / loop_seconds : rate;
}
