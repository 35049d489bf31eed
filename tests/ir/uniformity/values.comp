#version 450
#extension GL_GOOGLE_include_directive : require
#include "marks.glsl"
layout(local_size_x = 64) in;
layout(constant_id = 0) const uint specialized = 4;
layout(binding = 1) uniform Constants { uint constants[4]; };
layout(binding = 2) readonly buffer Table { uint table[]; };
layout(binding = 3) buffer Mixed { uint unwritten, written; };
layout(binding = 4) buffer Alias { uint alias; };
layout(binding = 4) buffer Original { uint original; };
shared uint common_value;
uint id, group, changed;

uint twice(uint x) { return 2 * x; }
uint chosen() { if (id > 1) return 1; return 2; }
void set(out uint x) { x = u; }
void spoil(inout uint x) { x += id; }
void change() { changed = 1; }

void repeat(uint count) {
    for (uint i = 0; i < count; i++) UNIFORM;
}

void main() {
    id = gl_LocalInvocationID.x;
    group = gl_WorkGroupID.x;
    written = id;
    original = id;
    if (group + specialized + constants[u] + table[group] + table.length() > 3) UNIFORM;
    if (unwritten > 1) UNIFORM;
    if (written > 1) DIVERGENT;
    if (alias > 1) DIVERGENT;
    if (table[id] > 1) DIVERGENT;
    if (common_value > 1) DIVERGENT;

    uint i;
    for (i = 0; i < u; i++) UNIFORM;
    for (i = id; i < u; i++) DIVERGENT;
    for (i = 0; i < u; i++) UNIFORM;
    for (i = 0; i < id; i++) DIVERGENT;
    if (i > 3) DIVERGENT;

    uint joined = 0, carried = 0;
    if (id > 3) joined = 1;
    if (joined > 0) DIVERGENT;
    for (i = 0; i < u; i++) {
        if (carried > 0) DIVERGENT;
        carried = id;
    }

    uvec4 register = uvec4(id, u, id, 0);
    register.z = group;
    register.xw = register.wx;
    if (register.x + register.y + register.z > 1) UNIFORM;
    if (register.w > 1) DIVERGENT;
    uint list[4] = uint[](0, 0, 0, 0);
    list[id & 3] = 1;
    if (list[0] > 0) DIVERGENT;

    uint first, second = u, third = 0;
    set(first);
    spoil(second);
    if (id > 1) set(third);
    if (twice(first) > 1) UNIFORM;
    if (second > 1) DIVERGENT;
    if (third > 1) DIVERGENT;
    if (chosen() > 1) DIVERGENT;
    repeat(group);

    changed = 0;
    if (changed < u) UNIFORM;
    if (id > 1) change();
    if (changed < u) DIVERGENT;
}
