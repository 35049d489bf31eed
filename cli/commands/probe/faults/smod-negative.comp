// OpSMod takes the sign of its first operand, as OpSRem does. The inputs are four pairs. Vulkan
// defines negative operands only with the maintenance8 feature.
// Kind:     permitted
// Input:    -1 3 7 -3 -7 -3 6 -3
// Expected: 2 -2 -1 0
// Observed: -1 1 -1 0 (lavapipe 22.3.6); 0 7 -7 6 (NVIDIA 580 without maintenance8)
// Cure:     signed-remainder
#version 450
layout(local_size_x = 4) in;
layout(binding = 0) readonly buffer In { int a[]; };
layout(binding = 1) writeonly buffer Out { int o[]; };

void main()
{
    uint i = gl_LocalInvocationIndex;
    o[i] = a[2 * i] % a[2 * i + 1];
}
