#version 450
layout(local_size_x_id = 0, local_size_y = 2) in;
layout(binding = 0) buffer Data { float value; };
shared float row[gl_WorkGroupSize.x + 1];

void main()
{
    if (gl_LocalInvocationID.y == 0)
        row[gl_LocalInvocationID.x + 1] = gl_LocalInvocationID.x + 1;
    barrier();
    if (gl_LocalInvocationIndex == 0)
        value = -row[row.length() - 1];
}
