// A round spark, which reaches 0 just inside the edge of its square.
flat in vec3 spark;
flat in vec4 color;
out vec4 result;

void main() {
    // Do not interpolate the offset between the corners, because each tile would round it differently.
    vec2 offset = (gl_FragCoord.xy - spark.xy) / spark.z;
    result = color * max(exp(-dot(offset, offset)) - 0.002, 0.0);
}
