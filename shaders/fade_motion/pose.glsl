// The word's pose, and the texels of the state texture that state.frag computes once for each frame.
// A "place" is in frame heights from the word's centre, with y down, in the plane of the word and its trail.
const int POINTER_TEXEL = 0, EASED_TEXEL = 1;
const int WORD_BOX_TEXEL = 2, TRAIL_BOX_TEXEL = 3;  // left, top, right and bottom, in frame heights from the word's centre
const int FIRST_LOOK_TEXEL = 4, LOOK_TEXELS = 8;    // the look that is going, and then the look that is coming

const vec2 MAX_TURN = vec2(0.2, 0.12);  // yaw and pitch, in radians
const vec2 MAX_SHIFT = vec2(0.014, 0.009);
const float EYE_DISTANCE = 2.2;

struct Pose {
    vec2 pointer;
    vec2 lean;       // x and y, each from -1 to 1
    float presence;  // 1 with a pointer, and 0 without one
    float reel;      // multiplies the trail's length
};

vec4 state_texel(sampler2D state, int column) {
    return texelFetch(state, ivec2(column, 0), 0);
}

Pose stored_pose(sampler2D state) {
    vec4 pointer = state_texel(state, POINTER_TEXEL), eased = state_texel(state, EASED_TEXEL);
    return Pose(pointer.xy, pointer.zw, eased.x, 1.0 + eased.y);
}

// The homography from the word's plane, which is turned towards the pointer, into the frame.
mat3 frame_from_word(vec2 lean) {
    vec2 turn = lean * MAX_TURN, depth = sin(turn) / EYE_DISTANCE;
    vec3 shift = vec3(lean * MAX_SHIFT, 1.0);
    return mat3(vec3(cos(turn.x), 0.0, 0.0) + depth.x * shift, vec3(0.0, cos(turn.y), 0.0) + depth.y * shift, shift);
}
