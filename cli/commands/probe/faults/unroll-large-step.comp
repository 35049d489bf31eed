// A loop whose unsigned counter takes steps of about 2^31 ends a turn early when it is unrolled.
// Kind:     violation
// Input:    0
// Expected: 1968871531 1968871531 1968871531 1968871531 2 2 2 2
// Observed: 0 0 0 0 1 1 1 1 (NVIDIA 580)
// Cure:     loop-dont-unroll
// Rule:     off
#version 450
layout(local_size_x = 4) in;
layout(binding = 0) readonly buffer In { int a[]; };
layout(binding = 1) writeonly buffer Out { int o[]; };

void main()
{
    uint i = gl_LocalInvocationIndex;
    int turns = 0;
    for (uint k = 0; k <= 3580518829u; k += 1968871531u) {
        o[i] = int(k);
        turns++;
    }
    o[i + 4] = turns;
}
