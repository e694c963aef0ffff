// Draws the soft layers (glow, trail and smoke) over the whole card. They have no sharp edges, so the target is small.
#include "relay/light.glsl"

uniform vec2 haze_size;
uniform float glow, glow_width, trail, smoke;
flat in int axis, front_count;
flat in vec4 front_x, front_direction, front_strength, front_reach;  // one component for each front
out vec4 result;

// Opacities at a strength of 1.
const float GLOW = 0.46, TRAIL = 0.32, SMOKE = 0.36;
// Saturated colours are darker than off-white, and need more opacity to look as bright.
const float RING_GAIN = 1.6;

float glow_at(vec2 p) {
    float sum = 0.0;
    mat4 fronts = transpose(mat4(front_x, front_direction, front_strength, front_reach));
    for (int index = 0; index < front_count; index++) {
        // The columns are rotated instead of indexed, because a software renderer is slow at a variable index.
        vec4 front = fronts[0];
        fronts = mat4(fronts[1], fronts[2], fronts[3], front);
        float ahead = (p.x - front.x) * front.y / glow_width;
        // The glow is shorter ahead than behind, which shows the front's direction. The 0.02 rounds off the ridge.
        float away = sqrt(ahead * ahead + 0.02) + 0.25 * ahead;
        float tight = max(exp(-away) - 0.002, 0.0);  // reaches exactly 0, so that the card far ahead stays flat
        sum += front.z * along_front(p.y, front.w) * tight * (0.5 + 0.9 * tight * tight * tight);
    }
    return sum;
}

// Returns the smoke's density, from about 0 to 1, and a slowly varying value that shifts its colour.
vec2 smoke_at(vec2 p, float stirred) {
    // Streaks stretch out behind the front and follow a swirling flow. The older they are, the more they curl.
    float curl = 0.02 + 0.13 * sqrt(max(1.0 - stirred, 0.0));
    vec2 q = p * noise_scale * 2.1;
    vec4 swell = noise(q, 0);
    q += curl * swell.zw;
    q += curl * noise(q, 0).zw;
    q += 0.3 * curl * noise(NEXT_OCTAVE * q, 1).zw;
    vec2 cloud = cloud_at(q * vec2(0.6, 1.5) + 3.7, 4, 0.55);
    // Smoke is bright where a sheet of it is seen edge on: here, along a contour of the noise.
    float sheet = 1.0 / (1.0 + 9.0 * cloud.x * cloud.x);
    float body = smoothstep(-2.4, 2.6, cloud.y + 0.2 * swell.y);
    return vec2(body * (0.5 + 0.85 * sheet), swell.y + 0.5 * cloud.y);
}

void main() {
    vertical = axis == 1;
    vec2 p = turned(2.0 * gl_FragCoord.xy / haze_size - 1.0) * half_span();
    vec2 bent = p + vec2(bend_at(p, 2).x, 0.0);
    vec2 warmth = warmth_at(bent);
    vec2 cloud = smoke_at(p, warmth.y);

    float gain = IRIDESCENT ? RING_GAIN : 1.0;
    // Smoke gathers the trail's light into its folds, and leaves the gaps darker as it cools.
    float thinned = mix(1.0, 0.7 - 0.7 * (1.0 - 0.5 * warmth.y) * max(1.0 - cloud.x, 0.0), min(smoke, 1.0));
    float behind = gain * warmth.x * along_front(p.y, 1.55 * half_span().y) * (trail * TRAIL * thinned + smoke * SMOKE * cloud.x);
    float around = gain * glow * GLOW * glow_at(bent) * (1.0 + 0.35 * min(smoke, 1.0) * (cloud.x - 0.4));

    // The sum is the opacity. Past 0.6 it eases towards 1, so that a burst does not burn out flat.
    float sum = max(around + behind, 1e-6);
    float opacity = min(sum, 0.6) + 0.4 * (1.0 - exp(-max(sum - 0.6, 0.0) / 0.4));

    // Interpolate along the ring between the glow's colour and the trail's, because mixing the two would give grey.
    float steps = 1.0 + behind / sum * (2.0 - warmth.x) + 0.22 * min(smoke, 1.0) * cloud.y;
    // Dim orange looks brown, so the ring's colours get more saturated as they dim. Green falls first, towards red and violet.
    vec3 depth = 1.0 + max(0.75 - opacity, 0.0) * vec3(0.9, 1.6, 0.45);
    vec3 color = color_at(p, steps);
    result = vec4(IRIDESCENT ? pow(color + 1e-6, depth) : color, 1.0) * opacity;
}
