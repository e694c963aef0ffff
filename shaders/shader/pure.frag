// Shows one of a transition's two pictures unchanged. Row 0 of the picture is its bottom.
// Constants: STRAIGHT, if the picture has straight alpha; OPAQUE, to composite it over black.
#include "lib/finish.glsl"

uniform sampler2D picture;

out vec4 result;

void main() {
    vec2 place = pixel_from_fragment(gl_FragCoord) / frame_size;
    vec4 color = textureLod(picture, vec2(place.x, 1.0 - place.y), 0.0);
    if (STRAIGHT) color.rgb *= color.a;
    if (OPAQUE) color.a = 1.0;
    result = finish(color);
}
