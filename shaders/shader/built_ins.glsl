// Replacements for built-in functions. Each is used unless the user defines a function of the same name.

// Derivatives are per output pixel with y up, whatever the supersampling.
float lightrender_dFdx(float v) { return dFdx(v) / lightrender_coord_scale.x; }
vec2 lightrender_dFdx(vec2 v) { return dFdx(v) / lightrender_coord_scale.x; }
vec3 lightrender_dFdx(vec3 v) { return dFdx(v) / lightrender_coord_scale.x; }
vec4 lightrender_dFdx(vec4 v) { return dFdx(v) / lightrender_coord_scale.x; }
float lightrender_dFdy(float v) { return dFdy(v) / lightrender_coord_scale.y; }
vec2 lightrender_dFdy(vec2 v) { return dFdy(v) / lightrender_coord_scale.y; }
vec3 lightrender_dFdy(vec3 v) { return dFdy(v) / lightrender_coord_scale.y; }
vec4 lightrender_dFdy(vec4 v) { return dFdy(v) / lightrender_coord_scale.y; }
float lightrender_fwidth(float v) { return fwidth(v) / lightrender_coord_scale.x; }
vec2 lightrender_fwidth(vec2 v) { return fwidth(v) / lightrender_coord_scale.x; }
vec3 lightrender_fwidth(vec3 v) { return fwidth(v) / lightrender_coord_scale.x; }
vec4 lightrender_fwidth(vec4 v) { return fwidth(v) / lightrender_coord_scale.x; }

// WebGL 1's names. They are functions and not macros because WebGL 1 shaders often name a sampler `texture`.
vec4 lightrender_texture2D(sampler2D image, vec2 uv) { return texture(image, uv); }
vec4 lightrender_texture2D(sampler2D image, vec2 uv, float bias) { return texture(image, uv, bias); }
vec4 lightrender_texture2DProj(sampler2D image, vec3 uv) { return textureProj(image, uv); }
vec4 lightrender_texture2DProj(sampler2D image, vec4 uv) { return textureProj(image, uv); }
vec4 lightrender_texture2DLod(sampler2D image, vec2 uv, float level) { return textureLod(image, uv, level); }
vec4 lightrender_texture2DLodEXT(sampler2D image, vec2 uv, float level) { return textureLod(image, uv, level); }
vec4 lightrender_texture2DGradEXT(sampler2D image, vec2 uv, vec2 x, vec2 y) { return textureGrad(image, uv, x, y); }
vec4 lightrender_textureCube(samplerCube cube, vec3 direction) { return texture(cube, direction); }
vec4 lightrender_textureCube(samplerCube cube, vec3 direction, float bias) { return texture(cube, direction, bias); }

// Shadertoy's debugging aid. A finished shader's assertions hold, so they do nothing.
void lightrender_st_assert(bool holds) {}
void lightrender_st_assert(bool holds, int color) {}
