// InterpolateAtCentroid and InterpolateAtOffset ignore the Component decoration of their input.
// Vertex:   triangle.vert -DCOMPONENT
// Kind:     violation
// Input:    none
// Expected: 1.5 0.5 0.0 1.0
// Observed: 0.0 0.0 0.0 1.0 (SwiftShader)
// Cure:     interpolate-whole-location
#version 450
layout(location = 0, component = 2) in vec2 pixel;
layout(location = 0) out vec4 colour;

void main()
{
    colour = vec4(interpolateAtCentroid(pixel), 0.0, 1.0);
}
