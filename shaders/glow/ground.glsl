// The glow over the ground.
#include "lib/finish.glsl"
#include "lib/over.glsl"

uniform sampler2D haze;
uniform vec4 ground;

vec4 glow_here() {
    return textureLod(haze, pixel_from_fragment(gl_FragCoord) / frame_size, 0.0);
}
