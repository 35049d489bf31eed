// After OpDemoteToHelperInvocation the demoted invocation reads zero from storage buffers, so the
// derivatives of its neighbours go wrong.
// Vertex:   triangle.vert
// Kind:     violation
// Input:    10.0 13.0
// Expected: 3.0 0.0 0.0 1.0
// Observed: 13.0 0.0 0.0 1.0 (lavapipe 22.3.6)
// Cure:     none
#version 450
#extension GL_EXT_demote_to_helper_invocation : require
layout(binding = 0) readonly buffer In { float a[]; };
layout(location = 0) out vec4 colour;

void main()
{
    int x = int(gl_FragCoord.x);
    if (x == 0) demote;
    colour = vec4(dFdxFine(a[x]), 0.0, 0.0, 1.0);
}
