// Colours of each type, depth, coverage, an input attachment, and each end of a fragment.
#version 460
#extension GL_EXT_demote_to_helper_invocation : require
#extension GL_EXT_terminate_invocation : require

layout(location = 0) in vec4 p;
layout(location = 1) flat in ivec2 n;
layout(binding = 0, input_attachment_index = 0) uniform subpassInput before;
layout(location = 0) out vec4 colour;
layout(location = 1) out ivec4 numbers;
layout(location = 3) out uvec2 first;
layout(location = 3, component = 2) out uvec2 second;

void main()
{
    int pixel = int(gl_FragCoord.x) + 2 * int(gl_FragCoord.y);

    if (pixel == n.x)
        demote;
    colour = subpassLoad(before) + dFdxFine(p) + float(helperInvocationEXT());
    numbers = n.xyxy, first = n.yx, second = uvec2(pixel);
    gl_FragDepth = clamp(p.w, 0, 1);
    gl_SampleMask[0] = n.y + pixel;
    if (pixel == n.x + 1)
        discard;
    if (pixel == n.x + 2)
        terminateInvocation;
}
