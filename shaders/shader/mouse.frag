// Turns the pointer into the values that users' shaders read. Positions are from the bottom left. The three texels are:
// Shadertoy's iMouse; the pointer in pixels (xy) and as a fraction of the picture (zw); and whether there is a tap (x).
#include "lib/input_history.glsl"

uniform vec2 output_size;
uniform float step_seconds;
uniform float tap_seconds;  // how long a uniform that follows taps stays true
uniform bool hover;         // whether iMouse.xy also follows the pointer between presses
out uvec4 result;           // the bits of floats, which keep their precision in every browser

vec2 y_up(vec2 position) {
    return vec2(position.x, 1.0 - position.y);
}

// The margin keeps rounding from showing a press that falls exactly on a step to the next step too.
bool was_pressed_within(float seconds) {
    return last_press().x < seconds - 1e-7;
}

// xy follows a press, and stays where the press ended. zw is where the press began, with z positive while the press
// lasts and w positive for its first step.
vec4 dragged() {
    vec4 press = last_press();
    if (press.x >= NEVER) return vec4(0.0);
    bool is_new = was_pressed_within(step_seconds), is_down = is_new || press.y < 0.0;
    vec2 start = max(y_up(press.zw) * output_size, 1e-3);  // a click exactly on the edge must not be 0, which has no sign
    return vec4(y_up(last_press_end()) * output_size, is_down ? start.x : -start.x, is_new ? start.y : -start.y);
}

void main() {
    vec2 fraction = visitor_has_arrived() ? y_up(visitor_now().xy) : vec2(0.0);
    vec4 mouse = dragged();
    if (hover && mouse.z <= 0.0 && visitor_has_arrived()) mouse.xy = fraction * output_size;
    vec4 pointer = vec4(fraction * output_size, fraction), tap = vec4(was_pressed_within(tap_seconds));
    result = floatBitsToUint(gl_FragCoord.x < 1.0 ? mouse : gl_FragCoord.x < 2.0 ? pointer : tap);
}
