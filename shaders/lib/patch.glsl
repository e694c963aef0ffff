// Samples a texture that covers a rectangle of the frame. `box` is the rectangle's corner and size, in samples.
vec4 patch_at(sampler2D source, vec4 box, vec2 pixel) {
    return textureLod(source, (pixel - box.xy) / box.zw, 0.0);
}

// Reflects any position into the range from 0 to `size`, as mirrored repeat does.
vec2 mirrored(vec2 place, vec2 size) {
    return size - abs(mod(place, 2.0 * size) - size);
}
