#include "base/map.h"

/* Open addressing with linear probing. A free slot has the key 0. */
struct map_slot {
    uint64_t key;
    union map_value value;
};

static uint32_t first_probe(const struct map *map, uint64_t key)
{
    /* Fibonacci hashing: the high half of the product depends on every bit of the key. */
    uint64_t mixed = (key * UINT64_C(0x9E3779B97F4A7C15)) >> 32;
    return (uint32_t)((mixed * map->capacity) >> 32);
}

static struct map_slot *probe(const struct map *map, uint64_t hash,
                              bool (*equal)(const void *, const void *), const void *key)
{
    for (uint32_t i = first_probe(map, hash);; i = (i + 1) & (map->capacity - 1)) {
        struct map_slot *slot = &map->slots[i];
        if (!slot->key)
            return slot;
        if (slot->key == hash &&
            (!equal || !slot->value.pointer || equal(slot->value.pointer, key)))
            return slot;
    }
}

static bool never(const void *value, const void *key)
{
    (void)value, (void)key;
    return false;
}

static bool has_room(const struct map *map, size_t count)
{
    return count <= map->capacity / 4 * 3;
}

void map_reserve(struct job *job, struct map *map, size_t count)
{
    struct map grown = {.capacity = 16};

    if (has_room(map, count))
        return;
    if (count > UINT32_MAX / 4)
        job_fail_memory(job);
    while (!has_room(&grown, count))
        grown.capacity *= 2;
    grown.slots = JOB_NEW_ARRAY(job, struct map_slot, grown.capacity);
    for (uint32_t i = 0; i < map->capacity; i++) {
        if (map->slots[i].value.number) {
            *probe(&grown, map->slots[i].key, never, NULL) = map->slots[i];
            grown.count++;
        }
    }
    *map = grown;
}

/* The key 0 is stored as one that no id, address or pair of them takes. */
static uint64_t stored(uint64_t key)
{
    return key ? key : UINT64_C(0xD6E8FEB86659FD93);
}

union map_value map_find(const struct map *map, uint64_t hash,
                         bool (*equal)(const void *value, const void *key), const void *key)
{
    return map->capacity ? probe(map, stored(hash), equal, key)->value : (union map_value){0};
}

union map_value map_get(const struct map *map, uint64_t key)
{
    return map->capacity ? probe(map, stored(key), NULL, NULL)->value : (union map_value){0};
}

union map_value *map_intern(struct job *job, struct map *map, uint64_t hash,
                            bool (*equal)(const void *value, const void *key), const void *key)
{
    if (!has_room(map, map->count + 1))
        map_reserve(job, map, map->count + 1);
    struct map_slot *slot = probe(map, stored(hash), equal, key);
    if (!slot->key) {
        slot->key = stored(hash);
        map->count++;
    }
    return &slot->value;
}

union map_value *map_at(struct job *job, struct map *map, uint64_t key)
{
    return map_intern(job, map, key, NULL, NULL);
}
