// The built-in declarations of both stages of an ISF file. IMG_PIXEL and the like are functions, so calls can be nested.
uniform vec2 RENDERSIZE;
uniform float TIME;
uniform float TIMEDELTA;
uniform int FRAMEINDEX;
uniform vec4 DATE;
varying vec2 isf_FragNormCoord;

// The names that ISF version 1 uses.
#define vv_FragNormCoord isf_FragNormCoord
#define vv_vertShaderInit isf_vertShaderInit
// An alternative spelling, and the names in files written for rectangle textures, which are addressed in pixels.
#define IMG_NORM_THIS_PIXEL IMG_THIS_NORM_PIXEL
#define sampler2DRect sampler2D
#define texture2DRect IMG_PIXEL

vec2 IMG_SIZE(sampler2D image) {
    return vec2(textureSize(image, 0));
}

vec2 IMG_SIZE(samplerCube cube) {
    return vec2(textureSize(cube, 0));
}

vec4 IMG_NORM_PIXEL(sampler2D image, vec2 place) {
    return texture(image, place);
}

vec4 IMG_PIXEL(sampler2D image, vec2 pixel) {
    return texture(image, pixel / IMG_SIZE(image));
}

vec4 IMG_THIS_NORM_PIXEL(sampler2D image) {
    return texture(image, isf_FragNormCoord);
}

vec4 IMG_THIS_PIXEL(sampler2D image) {
    return texture(image, isf_FragNormCoord);
}
