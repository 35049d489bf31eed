#version 450
layout(local_size_x = 2) in;
layout(binding = 0) buffer Data { mat2 turn; vec2 points[]; };
layout(binding = 1) uniform sampler2D picture;
layout(constant_id = 3) const int steps = 1234;
shared float weights[2];

vec2 step_once(vec2 point)
{
    return turn * point * 0.1 + textureLod(picture, point, 1.5).xy;
}

void main()
{
    vec2 point = points[gl_GlobalInvocationID.x];

    weights[gl_LocalInvocationIndex] = 1e-40;
    barrier();
    for (int i = 0; i < steps; i++) {
        switch (i % 3) {
        case 0: point = step_once(point); break;
        default: point /= 3.0 + weights[0];
        }
    }
    points[gl_GlobalInvocationID.x] = point;
}
