#version 450
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

out BUILT_INS;
VARYINGS(out, shade, first, rest, pair);

void main()
{
    gl_Position = vec4(gl_VertexIndex == 1 ? 3 : -1, gl_VertexIndex == 2 ? 3 : -1, 0, 1);
#ifdef SIZED
    gl_PointSize = POINT_SIZE;
#endif
    shade.color = STEP;
    first = 2;
    rest = vec3(3, 4, 5);
    pair = PAIR(0.5, -6);
}
