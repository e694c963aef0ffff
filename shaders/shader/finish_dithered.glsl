// The image, dithered in the same pass.
#include "lib/finish.glsl"
#include "shader/premultiply.glsl"

vec4 finished(vec4 color) {
    return finish(premultiplied(color));
}
