// twigl's name for the output colour.
out vec4 o;
