// The fragment's position in pixels.
#define isf_FragCoord (isf_FragNormCoord * RENDERSIZE)

// Files converted from Shadertoy keep the third argument of texture(), the bias, which only fragment shaders have.
vec4 IMG_NORM_PIXEL(sampler2D image, vec2 place, float bias) {
    return texture(image, place, bias);
}

vec4 IMG_PIXEL(sampler2D image, vec2 pixel, float bias) {
    return texture(image, pixel / IMG_SIZE(image), bias);
}
