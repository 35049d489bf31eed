#version 450
// Two invocations swap their numbers through workgroup memory.
layout(local_size_x = 2) in;
layout(binding = 0) buffer Numbers { uint numbers[2]; };
shared uint offered[2];

void main()
{
    offered[gl_LocalInvocationIndex] = numbers[gl_LocalInvocationIndex];
    barrier();
    numbers[gl_LocalInvocationIndex] = offered[1 - gl_LocalInvocationIndex];
}
