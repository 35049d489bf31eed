// Selections nested about 80 deep or more run the wrong arm, or none. An else-if chain nests one
// level for each arm; this one has 100. A function with as many early returns fails alike.
// Kind:     violation
// Input:    3 78 79 80 99
// Expected: 1003 1078 1079 1080 1099
// Observed: 1003 1078 1099, then two words left unwritten (lavapipe 22.3.6 and 26.2.3)
// Cure:     none
#version 450
layout(local_size_x = 5) in;
layout(binding = 0) readonly buffer In { uint a[]; };
layout(binding = 1) writeonly buffer Out { uint o[]; };

#define ARM(k) if (v == (k)) { o[i] = 1000 + (k); } else
#define ARM5(k) ARM(k) ARM(k + 1) ARM(k + 2) ARM(k + 3) ARM(k + 4)
#define ARM25(k) ARM5(k) ARM5(k + 5) ARM5(k + 10) ARM5(k + 15) ARM5(k + 20)

void main()
{
    uint i = gl_LocalInvocationIndex, v = a[i];
    ARM25(0) ARM25(25) ARM25(50) ARM25(75) {}
}
