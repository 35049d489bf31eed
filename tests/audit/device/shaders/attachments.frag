#version 460

layout(location = 0) flat in int passed;
layout(binding = 1, input_attachment_index = 1) uniform subpassInput earlier[2];
layout(binding = 2, input_attachment_index = 4) uniform subpassInputMS samples;
layout(location = 0) out vec4 color;
layout(location = 2) out int signed_number;
layout(location = 7) out uint unsigned_number;

void main()
{
    if (gl_FragCoord.x < 1 && gl_FragCoord.y < 1)
        discard;
    color = vec4(gl_FragCoord.xz, subpassLoad(earlier[1]).x, subpassLoad(samples, 2).x);
    signed_number = -passed;
    unsigned_number = uint(gl_FrontFacing);
    gl_FragDepth = 0.75;
}
