#ifndef LAYER_MEND_CODE_H
#define LAYER_MEND_CODE_H

#include <stddef.h>
#include <stdint.h>

/* A shader's bytes, as Vulkan's pCode and codeSize hold them. It does not own them. */
struct code {
    const uint32_t *words;
    size_t size; /* in bytes */
};

#endif
