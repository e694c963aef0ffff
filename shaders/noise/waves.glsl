// The noise tile is an inverse Fourier transform of two channels. A vec4 holds a complex number for each channel.

// The complex number of length 1 that is `texels` along a wave with one cycle across the tile.
vec2 phase_at(int texels) {
    float angle = 6.283185307 * float(texels & (TEXELS - 1)) / float(TEXELS);
    return vec2(cos(angle), sin(angle));
}

vec4 times_phase(vec4 pair, vec2 phase) {
    return pair * phase.x + pair.yxwz * vec4(-1.0, 1.0, -1.0, 1.0) * phase.y;
}
