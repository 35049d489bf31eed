// NumSubgroups leaves out a last, partly filled subgroup. The output is NumSubgroups minus the
// number of subgroups that really run.
// Kind:     violation
// Input:    none
// Expected: 0
// Observed: -1 (lavapipe 22.3.6)
// Cure:     count-subgroups
#version 450
#extension GL_KHR_shader_subgroup_basic : require
layout(local_size_x = 13) in;
layout(binding = 1) writeonly buffer Out { uint o[]; };
shared uint running;

void main()
{
    if (gl_LocalInvocationIndex == 0) running = 0;
    barrier();
    if (subgroupElect()) atomicAdd(running, 1);
    barrier();
    uint count = gl_NumSubgroups;
    if (gl_LocalInvocationIndex == 0) o[0] = count - running;
}
