#version 450
layout(local_size_x = 1) in;
layout(binding = 0) readonly buffer In { float a[]; };
layout(binding = 1) writeonly buffer Out { float o[]; };
void main() { float x = a[0]; o[0] = 6.0 * x; }
