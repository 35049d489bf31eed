#version 450
layout(location = 0) out vec4 colour;

void main()
{
    // Only the last value is to be clamped: 0.75 in the left pixel, and -2.25 in the right.
    gl_FragDepth = 3.0;
    gl_FragDepth = gl_FragDepth * (0.75 - gl_FragCoord.x);
    colour = vec4(1.0);
}
