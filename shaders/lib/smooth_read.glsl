// Reads a texture through a cubic B-spline, which has no bilinear facets. It takes four filtered reads (Sigg and Hadwiger).
vec4 smooth_read(sampler2D layer, vec2 uv) {
    vec2 size = vec2(textureSize(layer, 0));
    vec2 corner = floor(uv * size - 0.5), f = uv * size - 0.5 - corner, g = 1.0 - f;
    vec2 second = 2.0 / 3.0 - f * f * (1.0 - 0.5 * f), last = f * f * f / 6.0;
    vec2 near_share = g * g * g / 6.0 + second;
    vec2 near = (corner - 0.5 + second / near_share) / size, far = (corner + 1.5 + last / (1.0 - near_share)) / size;
    return mix(
        mix(texture(layer, far), texture(layer, vec2(near.x, far.y)), near_share.x),
        mix(texture(layer, vec2(far.x, near.y)), texture(layer, near), near_share.x),
        near_share.y);
}
