#version 450
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"
layout(local_size_x = 64) in;
layout(binding = 1) buffer Outputs { vec4 o; };

// Every invocation has something else to report.
void main()
{
    o = sqrt(vec4(1, 2, 3, 4) * -(gl_GlobalInvocationID.x + one));
}
