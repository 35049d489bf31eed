// Matrices and composites, in each layout of memory.
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_scalar_block_layout : require
#include "compute.glsl"

struct Item { vec3 position; float weight[2]; mat2x3 turn; };

layout(binding = 0, std140, row_major) uniform Rows { mat3x2 wide; mat3 square[2]; Item item; } rows;
layout(binding = 1, std430) readonly buffer Columns { mat2x3 tall; mat4 large; Item items[]; } columns;
layout(binding = 2, scalar, row_major) buffer Packed { vec3 before; mat2x3 tall; Item item; } dense;
layout(push_constant) uniform Constants { layout(offset = 16) vec3 v; uint index; };

OP(78) vec3 with_component(vec3 whole, float part, uint index);
OP(82) vec3 with_second(float part, vec3 whole, spirv_literal int index);
OP(83) vec3 copy_of(vec3 whole);
OP(63) void copy(spirv_by_reference Item to, spirv_by_reference Item from);

void main()
{
    uint i = index & 1;
    mat3 m = rows.square[i];
    Item item = rows.item, other;

    put(rows.wide * v), put(v * columns.tall), put(rows.wide[i + 1]), put(rows.square[1][i][2]);
    put((rows.wide * columns.tall)[i]), put(transpose(m)[i]), put((m * v.x)[2].zxy);
    put(outerProduct(v, v.yx)[i]), put(determinant(m)), put(inverse(m)[i]);
    put(determinant(columns.large)), put(inverse(columns.large)[3]);
    put(columns.items.length()), put(columns.items[0].turn[i]), put((v + v)[i + 1]);
    put(with_component(v, 2.0, i)), put(with_second(3.0, v, 1)), put(copy_of(v));

    copy(other, item);
    dense.item = other;
    dense.tall = columns.tall;
    dense.tall[i] = dense.before;
}
