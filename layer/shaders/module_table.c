#include "layer/shaders/module_table.h"

#include "base/os.h"

#include <stdatomic.h>
#include <stdlib.h>

enum { FIRST_BUCKET_COUNT = 16 };

/* One allocation, in which the entry points are followed by the shader and by their names. */
struct node {
    struct node *next;
    uint64_t handle;
    size_t owners; /* a driver may give modules with the same code the same handle */
    struct origin origin;
    struct wgsl_entry entries[];
};

struct origins {
    struct os_lock lock;
    atomic_size_t count;
    struct node **buckets;
    size_t bucket_count; /* a power of two */
};

struct origins *origins_create(void)
{
    struct origins *origins = malloc(sizeof *origins);
    struct node **buckets = calloc(FIRST_BUCKET_COUNT, sizeof *buckets);

    if (!origins || !buckets) {
        free(origins);
        free(buckets);
        return NULL;
    }
    *origins = (struct origins){OS_LOCK_INITIALIZER, 0, buckets, FIRST_BUCKET_COUNT};
    return origins;
}

void origins_destroy(struct origins *origins)
{
    if (!origins)
        return;
    for (size_t i = 0; i < origins->bucket_count; i++) {
        for (struct node *node; (node = origins->buckets[i]); free(node))
            origins->buckets[i] = node->next;
    }
    free(origins->buckets);
    free(origins);
}

/* The link that leads to the handle's node, or else the NULL at the end of its bucket. */
static struct node **link_to(const struct origins *origins, uint64_t handle)
{
    struct node **link = &origins->buckets[hash_mix(0, handle) & (origins->bucket_count - 1)];

    while (*link && (*link)->handle != handle)
        link = &(*link)->next;
    return link;
}

/* Without memory for it, the buckets only get longer. */
static void grow(struct origins *origins)
{
    size_t old_count = origins->bucket_count;
    struct node **old = origins->buckets, **buckets = calloc(2 * old_count, sizeof *buckets);

    if (!buckets)
        return;
    origins->buckets = buckets;
    origins->bucket_count = 2 * old_count;
    for (size_t i = 0; i < old_count; i++) {
        for (struct node *node; (node = old[i]); node->next = NULL) {
            old[i] = node->next;
            *link_to(origins, node->handle) = node;
        }
    }
    free(old);
}

static size_t size_of_string(const char *string)
{
    return string ? strlen(string) + 1 : 0;
}

static const void *append(char **end, const void *bytes, size_t size)
{
    const void *copy = bytes ? memcpy(*end, bytes, size) : NULL;

    *end += size;
    return copy;
}

static struct node *make_node(uint64_t handle, struct origin origin)
{
    struct mend_input *input = &origin.input;
    const struct wgsl_entry *entries = origin.entries.items;

    if (!origin.awaits_pipeline)
        *input = (struct mend_input){0};

    size_t size = input->code.size + input->wgsl.size + size_of_string(input->wgsl.path);
    for (uint32_t i = 0; i < origin.entries.count; i++)
        size += sizeof *entries + size_of_string(entries[i].name);
    struct node *node = malloc(sizeof *node + size);
    if (!node)
        return NULL;

    char *end = (char *)(node->entries + origin.entries.count);
    input->code.words = append(&end, input->code.words, input->code.size);
    input->wgsl.text = append(&end, input->wgsl.text, input->wgsl.size);
    input->wgsl.path = append(&end, input->wgsl.path, size_of_string(input->wgsl.path));
    origin.entries.items = node->entries;
    *node = (struct node){.handle = handle, .owners = 1, .origin = origin};
    for (uint32_t i = 0; i < origin.entries.count; i++) {
        node->entries[i] = entries[i];
        node->entries[i].name = append(&end, entries[i].name, size_of_string(entries[i].name));
    }
    return node;
}

bool origins_add(struct origins *origins, VkShaderModule module, const struct origin *origin)
{
    struct node *node = make_node((uint64_t)module, *origin);

    if (!node)
        return false;
    os_lock_acquire(&origins->lock);
    struct node **link = link_to(origins, node->handle);
    if (*link) {
        (*link)->owners++;
        free(node);
    } else {
        *link = node;
        if (++origins->count > origins->bucket_count)
            grow(origins);
    }
    os_lock_release(&origins->lock);
    return true;
}

const struct origin *origins_find(struct origins *origins, VkShaderModule module)
{
    if (!origins || !origins->count)
        return NULL;
    os_lock_acquire(&origins->lock);
    const struct node *node = *link_to(origins, (uint64_t)module);
    os_lock_release(&origins->lock);
    return node ? &node->origin : NULL;
}

void origins_remove(struct origins *origins, VkShaderModule module)
{
    if (!origins || !origins->count)
        return;
    os_lock_acquire(&origins->lock);
    struct node **link = link_to(origins, (uint64_t)module), *node = *link;
    if (node && --node->owners == 0) {
        *link = node->next;
        origins->count--;
        free(node);
    }
    os_lock_release(&origins->lock);
}
