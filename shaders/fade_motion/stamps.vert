// Draws one quad for every eight stamps. A stamp is the brush at the position of a run of copies, with their total weight.
#include "copies.glsl"

uniform sampler2D state;
uniform vec2 brush_size;              // in frame heights
uniform vec2 clip_scale, clip_shift;  // from frame heights to the target
uniform float stamp_spacing;          // in frame heights
uniform float copy_spacing, max_run;  // the fewest and the most copies that one stamp stands for
uniform float alpha, exposure, tail_fade;
uniform vec2 blur;     // the sigma at the trail's head and at its end
uniform float min_blur;
uniform vec3 sigmas;   // of the next sharper brush, this brush, and the next softer one

out vec4 places[4];  // in the brush, two to a vector
flat out vec4 weights[2], edges[2];
flat out vec2 along;  // u at the first stamp, and its change from one stamp to the next

const float EDGE_DECAY = 0.085;    // for each copy
const float NEARNESS_DECAY = 7.0;  // over the whole trail

// A blur between those of two brushes is drawn as a mixture of both, with the same variance.
float brush_share(float u) {
    float sigma = max(mix(blur.x, blur.y, u), min_blur);
    vec3 variances = sigmas * sigmas;
    float excess = sigma * sigma - variances.y;
    return max(1.0 - (excess < 0.0 ? excess / (variances.x - variances.y) : excess / (variances.z - variances.y)), 0.0);
}

void main() {
    Pose pose = stored_pose(state);
    float copies_per_stamp = clamp(stamp_spacing / max(copy_step * pose.reel, 1e-9), copy_spacing, max_run);
    vec2 low = vec2(1e3), high = vec2(-1e3);
    vec2 centres[8], sizes[8];
    float weight[8], edge[8];
    for (int index = 0; index < 8; index++) {
        float first = float(8 * gl_InstanceID + index) * copies_per_stamp;
        float run = clamp(copy_count - first, 0.0, copies_per_stamp);
        float k = first + 0.5 * (max(run, copy_spacing) + copy_spacing), u = min(k / copy_count, 1.0);
        float fade = tail_fade > 0.0 ? smoothstep(0.0, tail_fade, 1.0 - u) : 1.0, share = brush_share(u);
        // Density is -ln(1 - opacity), so that coverage is 1 - exp(-sum), which is 1 - (1 - alpha)^k.
        float density = -log(1.0 - min(alpha * fade, 0.999)) * exposure * run * share;
        // A logo's colours are weighted by nearness to the word, because an even average would look muddy.
        weight[index] = COLORS ? density * exp(-NEARNESS_DECAY * u) / max(alpha, 1e-6) : density / SUM_RANGE;
        if (index == 0) along = vec2(u, copies_per_stamp / copy_count);
        edge[index] = (exp(-EDGE_DECAY * first) - exp(-EDGE_DECAY * (first + run))) * fade * share / SUM_RANGE;

        Copy copy = copy_at(k, pose, 1.0);
        centres[index] = copy.centre;
        sizes[index] = copy.scale * brush_size;
        if (alpha * fade * run * share > 0.0) {
            low = min(low, copy.centre - 0.5 * sizes[index]);
            high = max(high, copy.centre + 0.5 * sizes[index]);
        }
    }

    // If none of the stamps has any weight, the quad collapses.
    vec2 place = mix(low, max(low, high), vec2(gl_VertexID & 1, gl_VertexID >> 1));
    vec3 turned = frame_from_word(pose.lean) * vec3(place, 1.0);
    gl_Position = vec4(turned.xy * clip_scale + clip_shift * turned.z, 0.0, turned.z);
    for (int pair = 0; pair < 4; pair++) {
        int index = 2 * pair;
        places[pair] = (place.xyxy - vec4(centres[index], centres[index + 1])) / vec4(sizes[index], sizes[index + 1]) + 0.5;
    }
    for (int four = 0; four < 2; four++) {
        int index = 4 * four;
        weights[four] = vec4(weight[index], weight[index + 1], weight[index + 2], weight[index + 3]);
        edges[four] = vec4(edge[index], edge[index + 1], edge[index + 2], edge[index + 3]);
    }
}
