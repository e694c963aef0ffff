/*{
    "ISFVSN": "2",
    "INPUTS": [
        { "NAME": "inputImage", "TYPE": "image" },
        { "NAME": "depth", "TYPE": "float", "DEFAULT": 0.01, "MIN": 0, "MAX": 0.1 },
        { "NAME": "centre", "TYPE": "point2D", "DEFAULT": [0.5, 0.5], "MIN": [0, 0], "MAX": [1, 1] }
    ]
}*/
void main() {
    vec2 away = (isf_FragNormCoord - centre) * RENDERSIZE / RENDERSIZE.y;
    vec2 shift = depth * away * sin(50.0 * length(away) - 6.0 * TIME) / (length(away) + 0.05);
    gl_FragColor = IMG_NORM_PIXEL(inputImage, isf_FragNormCoord + shift);
}
