#version 450
#extension GL_GOOGLE_include_directive : require
#include "marks.glsl"
layout(local_size_x = 64) in;
#define id gl_LocalInvocationIndex

void leaves_early() {
    if (id > 3) return;
    DIVERGENT;
}

void called_in_a_branch() {
    LOCALLY_UNIFORM;
}

void returns_from_a_loop() {
    for (uint i = 0; i < u; i++) {
        if (i == id) return;
    }
    DIVERGENT;
}

void main() {
    if (id < 3) {
        DIVERGENT;
        if (u > 3) DIVERGENT;
        called_in_a_branch();
    }
    UNIFORM;
    if (u > 9) return;
    leaves_early();
    returns_from_a_loop();
    UNIFORM;
    for (uint i = 0; i < u; i++) {
        UNIFORM;
        if (i == id) continue;
        DIVERGENT;
    }
    for (uint i = 0; i < u; i++) {
        DIVERGENT;
        if (i == id) break;
    }
    for (uint i = 0; i < u; i++) {
        for (uint k = id; k < u; k += 64) DIVERGENT;
        if (i == 7) break;
        UNIFORM;
    }
    uint n = 0;
    do {
        DIVERGENT;
    } while (++n < id);
    switch (id) {
    case 0: DIVERGENT;
    case 1: break;
    }
    switch (u) {
    case 0:
        UNIFORM;
        if (id > 1) break;
    case 1:
        DIVERGENT;
        break;
    default:
        UNIFORM;
    }
    UNIFORM;
    if (u > 2) {
        if (id > 5) return;
    }
    DIVERGENT;
}
