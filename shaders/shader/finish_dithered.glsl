// Finishes the image pass, and dithers it in the same draw.
#include "lib/finish.glsl"
#include "shader/premultiply.glsl"

vec4 finished(vec4 color) {
    return finish(premultiplied(color));
}
