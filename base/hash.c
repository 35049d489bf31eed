#include "base/hash.h"

#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

uint64_t hash_bytes(const void *bytes, size_t size)
{
    return XXH3_64bits(bytes, size);
}

void digest_add(struct digest *digest, const void *bytes, size_t size)
{
    XXH128_canonical_t pair[2];

    memcpy(&pair[0], digest->bytes, sizeof pair[0]);
    XXH128_canonicalFromHash(&pair[1], XXH3_128bits(bytes, size));
    XXH128_canonicalFromHash(&pair[0], XXH3_128bits(pair, sizeof pair));
    memcpy(digest->bytes, &pair[0], sizeof digest->bytes);
}
