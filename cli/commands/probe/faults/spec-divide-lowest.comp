// A signed division of specialization constants takes the dividend -2147483648 for -1.
// Kind:     violation
// Input:    2
// Expected: -1073741824 -1073741824
// Observed: 0 -1073741824 (SwiftShader)
// Cure:     spec-divide-unsigned
#version 450
layout(local_size_x = 1) in;
layout(constant_id = 0) const int lowest = -2147483648;
layout(binding = 0) readonly buffer In { int a[]; };
layout(binding = 1) writeonly buffer Out { int o[]; };

void main()
{
    o[0] = lowest / 2;
    o[1] = lowest / a[0];
}
