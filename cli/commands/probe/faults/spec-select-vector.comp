// A choice between vectors of specialization constants applies its scalar condition to the first
// component alone. SPIR-V 1.4 allows such a condition.
// Kind:     violation
// Vulkan:   1.2
// Input:    0
// Expected: 1 2 3
// Observed: 1 5 6 (lavapipe 22.3.6 and 26.2.3)
// Cure:     splat-select-condition
#version 450
layout(local_size_x = 1) in;
layout(constant_id = 0) const bool takes_first = true;
layout(binding = 1) writeonly buffer Out { int o[]; };

const ivec3 chosen = takes_first ? ivec3(1, 2, 3) : ivec3(4, 5, 6);

void main()
{
    o[0] = chosen.x;
    o[1] = chosen.y;
    o[2] = chosen.z;
}
