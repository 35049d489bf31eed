#include "audit/device/workload.h"

#include "base/float_bits.h"

#include <string.h>

uint64_t workload_read(const struct workload_check *check, const uint8_t *data)
{
    uint64_t bits = 0;

    memcpy(&bits, data + check->offset, check->size);
    return bits;
}

bool workload_holds(const struct workload_check *check, const uint8_t *data)
{
    uint64_t bits = workload_read(check, data);

    if (!check->is_interval)
        return !((bits ^ check->bits) & check->mask);
    double value = float_from_bits(bits, check->size * 8);
    return value >= check->low && value <= check->high;
}
