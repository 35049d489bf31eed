#include "base/map.h"

static bool never(const void *value, const void *key)
{
    (void)value, (void)key;
    return false;
}

void map_reserve(struct job *job, struct map *map, size_t count)
{
    struct map grown = {.capacity = 16};

    if (map_has_room(map, count))
        return;
    if (count > UINT32_MAX / 4)
        job_fail_memory(job);
    while (!map_has_room(&grown, count))
        grown.capacity *= 2;
    grown.slots = JOB_NEW_ARRAY(job, struct map_slot, grown.capacity);
    for (uint32_t i = 0; i < map->capacity; i++) {
        if (map->slots[i].value.number) {
            *map_probe(&grown, map->slots[i].key, never, NULL) = map->slots[i];
            grown.count++;
        }
    }
    *map = grown;
}

union map_value map_find(const struct map *map, uint64_t hash,
                         bool (*equal)(const void *value, const void *key), const void *key)
{
    return map->capacity ? map_probe(map, map_stored_key(hash), equal, key)->value
                         : (union map_value){0};
}

union map_value map_get(const struct map *map, uint64_t key)
{
    return map->capacity ? map_probe(map, map_stored_key(key), NULL, NULL)->value
                         : (union map_value){0};
}

union map_value *map_at(struct job *job, struct map *map, uint64_t key)
{
    return map_intern(job, map, key, NULL, NULL);
}
