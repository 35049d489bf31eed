// A negative 32-bit integer that is extended to 64 bits counts as positive when it is compared with
// a constant. A 16-bit one does not.
// Kind:     violation
// Input:    -2
// Expected: 0 1 0
// Observed: 1 0 0 (lavapipe 22.3.6)
// Cure:     opaque=OpSConvert
#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 1) in;
layout(binding = 0) readonly buffer In { int a[]; };
layout(binding = 1) writeonly buffer Out { int o[]; };

void main()
{
    o[0] = int(int64_t(a[0]) >= 0l);
    o[1] = int(int64_t(a[0]) < -1l);
    o[2] = int(int64_t(int16_t(a[0])) >= 0l);
}
