// Attributes of each shape, the built-ins of a vertex, and its outputs.
#version 460

layout(location = 0) in vec3 position;
layout(location = 0, component = 3) in float size;
layout(location = 1) in mat3x2 turn;
layout(location = 4) in ivec2 pairs[2];
layout(binding = 0) uniform sampler2D heights;
layout(location = 0) out Passed { vec2 turned; flat ivec4 numbers; float height[2]; };
out gl_PerVertex { vec4 gl_Position; float gl_PointSize; float gl_ClipDistance[1]; };

void main()
{
    turned = turn * position;
    numbers = ivec4(pairs[gl_VertexIndex & 1], gl_InstanceIndex, gl_BaseVertex + gl_DrawID);
    height = float[](texture(heights, position.xy).g, -size);
    gl_Position = vec4(position, 1), gl_PointSize = size, gl_ClipDistance[0] = position.z;
}
