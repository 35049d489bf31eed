#include "base/hash.h"

#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

uint64_t hash_bytes(const void *bytes, size_t size)
{
    return XXH3_64bits(bytes, size);
}

/* FNV-1 by words, over the code and then the module's create flags, which Vulkan keeps at 0. */
uint64_t hash_as_fossilize(const uint32_t *words, size_t size)
{
    const uint64_t prime = UINT64_C(0x100000001b3);
    uint64_t hash = UINT64_C(0xcbf29ce484222325);

    for (size_t i = 0; i < size / sizeof *words; i++)
        hash = hash * prime ^ words[i];
    return hash * prime;
}

void digest_add(struct digest *digest, const void *bytes, size_t size)
{
    XXH128_canonical_t pair[2];

    memcpy(&pair[0], digest->bytes, sizeof pair[0]);
    XXH128_canonicalFromHash(&pair[1], XXH3_128bits(bytes, size));
    XXH128_canonicalFromHash(&pair[0], XXH3_128bits(pair, sizeof pair));
    memcpy(digest->bytes, &pair[0], sizeof digest->bytes);
}
