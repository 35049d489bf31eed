#version 450
#extension GL_GOOGLE_include_directive : require
#include "marks.glsl"
#extension GL_EXT_demote_to_helper_invocation : require
layout(location = 0) in float smooth_input;
layout(location = 1) flat in int flat_input;

void discard_all() { if (u > 3) discard; }
void discard_others() { if (u > 5) discard; }

void main() {
    if (flat_input > 0 && gl_FrontFacing) UNIFORM;
    if (smooth_input > 0) DIVERGENT;
    if (gl_SampleID > 0) DIVERGENT;
    if (smooth_input > 1) demote;
    discard_all();
    UNIFORM;
    if (smooth_input > 2) discard_others();
    DIVERGENT;
}
