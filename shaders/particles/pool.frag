// Draws the ground with its pool of light. The pool is one wide, blurred disc, drawn separately so that it is dithered.
#include "lib/finish.glsl"
#include "particles/disc.glsl"

uniform vec4 ground;
uniform vec4 pool;  // offset from the frame's centre, radius and blur, all in pixels
uniform vec4 pool_color;  // with straight alpha
out vec4 result;

void main() {
    vec2 from_centre = pixel_from_fragment(gl_FragCoord) - 0.5 * frame_size - pool.xy;
    float cover = pool_color.a * soft_disc(from_centre, pool.z, 0.5 * pool.w);
    result = finish(mix(ground, vec4(pool_color.rgb, 1.0), cover), min(cover * 255.0, 1.0));
}
