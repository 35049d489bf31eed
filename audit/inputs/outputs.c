#include "audit/inputs/outputs.h"

#include "base/hash.h"

bool output_is_comparable(const struct cell *cell)
{
    const struct scalar *value = &cell->value;
    unsigned width = cell->size * 8u;

    if (!cell->is_written || value->cause || value->is_address)
        return false;
    if (value->kind == SCALAR_INTERVAL || (ir_is_float(cell->type) && scalar_is_exact(value)))
        return real_is_known(real_of_scalar(value, width));
    return scalar_bits(value, width).unknown != mask_of(width);
}

static bool is_narrow(const struct scalar *value)
{
    if (value->kind != SCALAR_INTERVAL)
        return value->bits.unknown < 4;
    return value->high - value->low <= MAX(fabs(value->low) / 32, 0x1p-10);
}

struct outputs outputs_of(const struct run *run, uint64_t random)
{
    struct outputs outputs = {0};
    uint32_t vague_count = 0;

    if (scalar_is_mistake(&run->obstacle.value))
        outputs.mistake = &run->obstacle.value;
    for (uint32_t i = 0; run->status == RUN_COMPLETE && i < run->cells.count; i++) {
        const struct cell *cell = run->cells.items[i];
        bool is_comparable = output_is_comparable(cell);

        if (!cell->is_written)
            continue;
        outputs.count++;
        outputs.comparable += is_comparable;
        if (is_comparable && is_narrow(&cell->value))
            outputs.narrow++;
        else if (scalar_is_mistake(&cell->value) && !outputs.mistake)
            outputs.mistake = &cell->value;
        else if (scalar_source(&cell->value) && hash_mix(random, i) % ++vague_count == 0)
            outputs.vague = &cell->value;
    }
    return outputs;
}
