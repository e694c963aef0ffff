// Covers the target, and turns the wall towards the trail's centre. The wall settles as the trail fades.
#pragma few_vertices

uniform sampler2D moments;  // from moments.frag
uniform float tilt;  // in radians
uniform float side_pixels, eye_sides;

// With p = (pixel - the frame's centre) * sides_per_pixel, a pixel shows the place p / (1 - dot(perspective, p)).
flat out vec2 sides_per_pixel, perspective;

const float HALF_LEAN_COVER = 0.03;  // a trail that covers this fraction of the frame tilts the wall half way

void main() {
    ivec2 blocks = textureSize(moments, 0);
    vec3 sums = vec3(0.0);
    for (int row = 0; row < blocks.y; row++) {
        for (int column = 0; column < blocks.x; column++) sums += texelFetch(moments, ivec2(column, row), 0).xyz;
    }
    vec2 angles = tilt * sums.xy / (sums.z + HALF_LEAN_COVER * float(blocks.x * blocks.y));
    sides_per_pixel = 1.0 / (side_pixels * cos(angles));
    perspective = sin(angles) / eye_sides;
    gl_Position = vec4(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0, 0.0, 1.0);
}
