/* Large and deep sources, and a small stack to compile them on. */
#ifndef TESTS_WGSL_SUPPORT_SHAPE_H
#define TESTS_WGSL_SUPPORT_SHAPE_H

#include "base/arena.h"

/* In a piece, `#` stands for the number of the repetition, from 1, and `$` for the one before. */
struct shape {
    struct piece {
        const char *text;
        unsigned times; /* 0 is once */
    } pieces[12];
};

const char *shape_expand(struct arena *arena, const struct shape *shape);

/* On the smallest stack that the layer promises to fit, unless a sanitizer makes frames larger. */
void *call_on_small_stack(void *(*function)(void *), void *argument);

#endif
