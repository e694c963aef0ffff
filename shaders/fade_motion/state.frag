// Computes the state texture that pose.glsl describes: the response to input, the boxes that need drawing, and the looks.
#include "lib/input_history.glsl"
#include "copies.glsl"

uniform int sample_count;         // 0 if the word does not respond to input
uniform vec2 centre, ghost_shift;  // the word's position, and how far it is from the ghost's, in fractions of the frame
uniform float aspect;
uniform vec2 mark_reach, glow_reach;  // from the word's centre
uniform float blur_reach, trail_margin;
const int TABLE_TEXELS = LOOK_SLOTS * LOOK_TEXELS;
uniform vec4 looks[TABLE_TEXELS];
uniform int palette_count, turn_count, turn;
uniform float turns_elapsed;
out vec4 result;

const float LEAN_RATE = 16.0, REEL_RATE = 12.0, HANDOVER_RATE = 9.0;  // per second
const float FAR_DISTANCE = 0.62, FAR_REEL = 1.15, NEAR_REEL = 0.55;
const float TAP_PEAK_SECONDS = 0.12;
const int BOX_SAMPLES = 32;
const vec4 NO_BOX = vec4(1e3, 1e3, -1e3, -1e3);

// A tap briefly moves the pointer to its own position.
vec3 with_taps(vec3 pointer, float age, int tap_count) {
    for (int index = tap_count - 1; index >= 0; index--) {
        vec3 tap = recent_tap(index);
        float since = tap.x - age;
        float amount = min(since / TAP_PEAK_SECONDS, (TAP_SECONDS - since) / (TAP_SECONDS - TAP_PEAK_SECONDS));
        pointer = mix(pointer, vec3(tap.yz, 1.0), smoothstep(0.0, 1.0, amount));
    }
    return pointer;
}

// Exponential easing is a weighted mean of the recent past, so it needs no earlier frame.
Pose eased_pose() {
    Pose pose = Pose(vec2(0.0), vec2(0.0), 0.0, 1.0);
    if (sample_count == 0) return pose;
    int tap_count = 0;
    while (tap_count < MAX_EVENTS && recent_tap(tap_count).x < 0.5 * NEVER) tap_count++;
    float visitor_share = visitor_sample(sample_count - 1).z;

    for (int index = sample_count - 1; index >= 0; index--) {
        float age = sample_age(index);
        vec3 eases = 1.0 - exp(-vec3(LEAN_RATE, REEL_RATE, HANDOVER_RATE) * min(age, sample_seconds()));
        visitor_share = mix(visitor_share, visitor_sample(index).z, eases.z);
        vec3 pointer = pointer_sample(index) + vec3(ghost_shift * (1.0 - visitor_share), 0.0);
        pointer = with_taps(pointer, age, tap_count);

        vec2 offset = pointer.xy - centre, place = offset * vec2(aspect, 1.0);
        float presence = clamp(pointer.z, 0.0, 1.0);
        float reel = mix(NEAR_REEL, FAR_REEL, min(length(place) / FAR_DISTANCE, 1.0));
        pose.pointer = mix(pose.pointer, place, eases.x);
        pose.lean = mix(pose.lean, clamp(2.0 * offset, -1.0, 1.0) * presence, eases.x);
        pose.presence = mix(pose.presence, presence, eases.x);
        pose.reel = mix(pose.reel, mix(1.0, reel, presence), eases.y);
    }
    return pose;
}

// Grows a box in the frame so that it holds a rectangle of the word's plane.
vec4 holding(vec4 box, mat3 homography, vec2 middle, vec2 reach) {
    for (int corner = 0; corner < 4; corner++) {
        vec3 turned = homography * vec3(middle + reach * (2.0 * vec2(corner & 1, corner >> 1) - 1.0), 1.0);
        vec2 point = turned.xy / max(turned.z, 0.25);  // a very wide frame would reach the plane's horizon
        box = vec4(min(box.xy, point), max(box.zw, point));
    }
    return box;
}

vec4 trail_box(Pose pose, mat3 homography) {
    vec4 box = holding(NO_BOX, homography, vec2(0.0), glow_reach);
    for (int index = 0; index <= BOX_SAMPLES; index++) {
        float u = float(index) / float(BOX_SAMPLES);
        Copy copy = copy_at(u * ceil(copy_count), pose, 0.0);
        vec2 shake = turbulence * trail_scale * u * u * vec2(1.0, 1.0 / 3.0);
        box = holding(box, homography, copy.centre, copy.scale * (mark_reach + blur_reach) + shake + trail_margin);
    }
    return box;
}

// As PaletteCycle.at and look_slot in Python.
int slot_of(int turns_ago) {
    int palette = (turn + turn_count - turns_ago) % turn_count % palette_count;
    if (turns_elapsed < float(turns_ago) || turns_elapsed < 0.0 || palette == 0) return 0;
    return 1 + (palette - 1) % (LOOK_SLOTS - 1);
}

void main() {
    int column = int(gl_FragCoord.x);
    Pose pose = eased_pose();
    mat3 homography = frame_from_word(pose.lean);
    vec4 word = holding(NO_BOX, homography, vec2(0.0), mark_reach), trail = trail_box(pose, homography);

    int texel = max(column - FIRST_LOOK_TEXEL, 0);
    result = looks[slot_of(1 - texel / LOOK_TEXELS) * LOOK_TEXELS + texel % LOOK_TEXELS];
    if (column == POINTER_TEXEL) result = vec4(pose.pointer, pose.lean);
    if (column == EASED_TEXEL) result = vec4(pose.presence, pose.reel - 1.0, slot_of(0) != slot_of(1), 0.0);
    if (column == WORD_BOX_TEXEL) result = word;
    if (column == TRAIL_BOX_TEXEL) result = trail;
}
