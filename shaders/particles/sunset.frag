// Draws the default picture: a sunset at sea, with a headland and boats. It uses large shapes in strong colours, because
// it is only ever shown as splats. Positions are measured from the middle of the horizon, in multiples of unit(), with y
// pointing up. The result is opaque sRGB.
uniform vec2 picture_size;
out vec4 result;

const float HORIZON = 0.62;  // as a fraction of the height, from the top
const float SUN_RADIUS = 0.092;
const vec3 NIGHT = vec3(0.07, 0.07, 0.27), GOLD = vec3(1.0, 0.8, 0.3), CREAM = vec3(1.0, 0.97, 0.8);

// The unit of length in pixels. It is the picture's height, or less in a portrait picture, which then gets more sky and
// sea instead of a crowded middle.
float unit() {
    return min(picture_size.y, picture_size.x / 1.15);
}

float half_width() {
    return 0.5 * picture_size.x / unit();
}

vec2 sun() {
    return vec2(0.2 * half_width(), 0.125);
}

vec3 ramp(float along, vec3 a, vec3 b, vec3 c, vec3 d, vec3 e) {
    vec4 steps = clamp(4.0 * along - vec4(0.0, 1.0, 2.0, 3.0), 0.0, 1.0);
    return mix(mix(mix(mix(a, b, steps.x), c, steps.y), d, steps.z), e, steps.w);
}

// A cloud-like pattern of sine waves that distort each other. It ranges from about -1 to 1.
float billow(vec2 p) {
    p += 0.7 * sin(1.3 * p.yx + vec2(1.0, 4.0));
    p += 0.35 * sin(2.9 * p.yx + vec2(2.5, 0.5));
    return 0.6 * sin(p.y + 0.4 * p.x) + 0.4 * sin(1.7 * p.x - 0.8 * p.y);
}

vec3 sky(vec2 p) {
    float from_sun = length(p - sun());
    p.y = mix(p.y, sun().y, 1.0 - unit() / picture_size.y);  // stretches the sky to fill a taller picture
    float far = length((p - sun()) * vec2(0.5, 1.25)) / 0.74 + 0.05 * billow(p * vec2(4.0, 13.0));
    far += 0.035 * sin(46.0 * from_sun) * exp(-3.0 * from_sun);
    vec3 color = ramp(far, GOLD, vec3(1.0, 0.5, 0.22), vec3(0.86, 0.27, 0.47), vec3(0.36, 0.25, 0.72), vec3(0.1, 0.24, 0.62));

    // Clouds fan out from the sun, and are lit from below.
    vec2 drift = vec2(3.4 * p.x + 1.0, 21.0 * p.y - 10.5 * length(vec2(p.x - sun().x, 0.08)) * p.y);
    float cloud = billow(drift) + 0.22 * billow(drift * vec2(4.5, 2.2)) - 0.9 * (1.0 - smoothstep(0.1, 0.3, p.y));
    float underside = smoothstep(-0.25, 0.35, billow(drift + vec2(0.0, 0.5)) - billow(drift));
    vec3 lit = ramp(far - 0.15, CREAM, GOLD, vec3(1.0, 0.66, 0.42), vec3(1.0, 0.55, 0.55), vec3(0.62, 0.6, 0.95));
    color = mix(color, mix(mix(color, vec3(0.3, 0.17, 0.55), 0.6), lit, underside), smoothstep(0.25, 0.5, cloud));
    return mix(CREAM, color, smoothstep(SUN_RADIUS - 0.004, SUN_RADIUS + 0.004, from_sun));
}

// The sky, with the hills, the cliff, the trees and the lighthouse in front of it.
vec3 sky_and_land(vec2 p) {
    vec3 color = sky(p);
    float across = p.x / half_width();
    float hills = 0.085 * smoothstep(0.42, 0.95, across) * (1.0 + 0.25 * sin(17.0 * p.x));
    if (p.y < hills) color = vec3(0.42, 0.24, 0.6);

    float inland = smoothstep(0.26, 0.75, -across);
    float cliff = 0.07 * smoothstep(0.24, 0.3, -across) + 0.11 * inland + 0.008 * inland * sin(30.0 * p.x);
    if (p.y < cliff && across < -0.24) {
        color = mix(vec3(0.09, 0.2, 0.36), vec3(0.55, 0.24, 0.42), smoothstep(-0.1, 0.9, billow(p * 34.0) - inland * 0.6));
    }
    for (int tree = 0; tree < 3; tree++) {
        float height = vec3(0.33, 0.23, 0.15)[tree];
        vec2 q = (p - vec2(vec3(-0.82, -0.71, -0.92)[tree] * half_width(), 0.15)) / height;
        float half_thickness = 0.21 * sqrt(max(q.y, 0.0)) * (1.0 - q.y * q.y);
        q.x += 0.012 * sin(19.0 * q.y);
        if (abs(q.x) < half_thickness) color = mix(vec3(0.03, 0.13, 0.22), vec3(0.1, 0.42, 0.36), smoothstep(0.0, 0.14, q.x));
    }
    vec2 q = p - vec2(-0.38 * half_width(), 0.075);
    if (q.y > 0.0 && q.y < 0.14 && abs(q.x) < 0.024 - 0.06 * q.y) color = q.x > -0.005 ? CREAM : vec3(0.72, 0.66, 0.9);
    if (q.y > 0.14 && abs(q.x) < min(0.021, 0.185 - q.y)) color = q.y < 0.16 && abs(q.x) < 0.01 ? GOLD : NIGHT;
    return color;
}

// Draws a sailing boat over `color`. `p` is in mast heights from the middle of the boat's waterline.
vec3 with_boat(vec3 color, vec2 p) {
    float up = (p.y - 0.15) / 0.85, belly = 0.1 * sin(3.14 * up);
    p.x += 0.05 * p.y;
    if (up > 0.0 && up < 1.0 && p.x < -0.01 && -p.x < 0.42 * (1.0 - up) + 0.6 * belly) color = mix(CREAM, vec3(1.0, 0.72, 0.6), -2.2 * p.x);
    if (up > 0.0 && up < 0.85 && p.x > 0.03 && p.x < 0.36 * (0.9 - up) + 0.6 * belly) color = vec3(0.95, 0.2, 0.2);
    if (p.y > 0.0 && p.y < 0.11 + 0.15 * p.x * p.x && abs(p.x + 0.02) < 0.33 + 1.1 * p.y) color = 0.6 * NIGHT;
    return color;
}

void main() {
    vec2 p = (gl_FragCoord.xy - vec2(0.5, HORIZON) * picture_size) * vec2(1.0, -1.0) / unit();
    float near = max(-p.y, 0.0) * unit() / picture_size.y / (1.0 - HORIZON);
    // Waves are closer together towards the horizon.
    float wave = billow(vec2(p.x * 9.0 / (0.45 + near), 46.0 * sqrt(near + 0.02)));
    vec3 color = sky_and_land(vec2(p.x + 0.05 * near * wave, abs(p.y)));
    if (p.y < 0.0) {
        vec3 water = ramp(near + 0.2 * wave, vec3(0.3, 0.3, 0.72), vec3(0.13, 0.42, 0.72), vec3(0.05, 0.42, 0.6),
                          vec3(0.06, 0.22, 0.52), vec3(0.06, 0.12, 0.38));
        color = mix(water, color, (0.62 - 0.4 * near) * smoothstep(-0.9, 0.6, -wave));
        float off_path = abs(p.x - sun().x + 0.07 * near * wave) / (0.085 + 0.14 * near);
        float glitter = exp(-off_path * off_path) * (0.95 - 0.25 * near - 0.5 * wave);
        color = mix(color, ramp(glitter, color, vec3(0.9, 0.35, 0.45), vec3(1.0, 0.55, 0.25), GOLD, CREAM), 0.95);
    }
    for (int boat = 0; boat < 2; boat++) {
        vec2 q = (p - vec2(vec2(0.62, -0.2)[boat] * half_width(), vec2(-0.17, -0.085)[boat])) / vec2(0.36, 0.15)[boat];
        vec3 mirrored = with_boat(color, vec2(q.x + 0.07 * wave, -1.5 * q.y));
        color = with_boat(mix(color, mirrored, 0.4 - 0.25 * wave), q);
    }
    result = vec4(color, 1.0);
}
