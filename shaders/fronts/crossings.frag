// Draws the table that lib/fronts.glsl reads. Each fragment plays through the recent taps and messages in order, giving
// each a lane on the card, and keeps the result for its own column.
#include "lib/fronts.glsl"
#include "lib/input_history.glsl"

uniform float delay_seconds;  // from a message to its front entering the card
uniform float tap_duration;
out uvec4 result;

// Rounding must not decide whether a front that ends just as a message arrives has left its lane.
const float MARGIN = 1e-4;

// A tap as a message, which starts from the nearer side.
vec4 tap_message(int index) {
    vec3 tap = recent_tap(index);
    return vec4(tap.x, tap_duration, tap.y <= 0.5 ? 1.0 : -1.0, 0.0);
}

void main() {
    int taps = 0, messages = 0, listed = textureSize(input_history, 0).x;
    while (taps < listed && recent_tap(taps).x < 0.5 * NEVER) taps++;
    while (messages < listed && recent_message(messages).x < 0.5 * NEVER) messages++;

    int own = int(gl_FragCoord.x);
    vec4 times = vec4(0.0), course = vec4(0.0);
    vec4 lane_shown = vec4(-NEVER), lane_gone = vec4(-NEVER);
    ivec4 holders = ivec4(-1);
    for (int index = 0; taps + messages > 0; index++) {
        vec4 tap = tap_message(max(taps - 1, 0)), message = recent_message(max(messages - 1, 0));
        if (messages == 0 || (taps > 0 && tap.x > message.x)) {
            message = tap;
            taps--;
        } else {
            messages--;
        }
        float sent = delay_seconds - message.x, shown = sent;

        // A free lane if there is one, and otherwise the lane of the oldest front, which is then retired.
        ivec4 claims = (holders + 1) * ivec4(greaterThan(max(lane_shown, lane_gone), vec4(sent + MARGIN)));
        int lane = 0;
        for (int other = 1; other < MAX_FRONTS; other++) lane = claims[other] < claims[lane] ? other : lane;
        if (claims[lane] > 0) {
            float gone = min(lane_gone[lane], sent + RETIRING_SECONDS);
            if (holders[lane] == own) times.w = gone;
            shown = max(lane_shown[lane], gone);
        }
        holders[lane] = index;
        lane_shown[lane] = shown;
        lane_gone[lane] = sent + message.y;
        if (index == own) {
            times = vec4(sent, message.y, shown, sent + message.y);
            course.xy = message.zw;
        }
    }
    result = floatBitsToUint(gl_FragCoord.y < 1.0 ? times : course);
}
