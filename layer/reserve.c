#include "layer/reserve.h"

#include "base/macros.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

static struct spare {
    _Alignas(max_align_t) char bytes[RESERVE_RECORD_SIZE];
    atomic_bool is_taken;
} spares[8];

void *reserve_allocate(size_t size)
{
    void *record = calloc(1, size);

    for (size_t i = 0; !record && i < COUNT_OF(spares); i++) {
        if (!atomic_exchange(&spares[i].is_taken, true))
            record = memset(spares[i].bytes, 0, size);
    }
    return record;
}

void reserve_free(void *record)
{
    for (size_t i = 0; i < COUNT_OF(spares); i++) {
        if (record == spares[i].bytes) {
            spares[i].is_taken = false;
            return;
        }
    }
    free(record);
}
