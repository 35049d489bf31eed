#include "tests/wgsl/support/execution_case.h"

#include "base/float_bits.h"

#include <stdlib.h>
#include <string.h>

const char *string_at(const cJSON *object, const char *key)
{
    return cJSON_GetStringValue(cJSON_GetObjectItem(object, key));
}

uint32_t number_at(const cJSON *object, const char *key)
{
    return (uint32_t)cJSON_GetNumberValue(cJSON_GetObjectItem(object, key));
}

double item_of(const cJSON *array, int index)
{
    return cJSON_GetNumberValue(cJSON_GetArrayItem(array, index));
}

struct os_file decode_base64(struct arena *arena, const char *text)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    struct os_file decoded = {.bytes = test_format(arena, "%s", text)};
    uint32_t bits = 0, count = 0;

    for (; *text && *text != '='; text++) {
        bits = bits << 6 | (uint32_t)(strchr(digits, *text) - digits);
        count += 6;
        if (count >= 8)
            decoded.bytes[decoded.size++] = (char)(bits >> (count -= 8));
    }
    return decoded;
}

double read_number(const char *bytes, const char *type)
{
    unsigned width = (unsigned)strtoul(type + 1, NULL, 10);
    uint64_t bits = 0;

    memcpy(&bits, bytes, width / 8);
    return type[0] == 'f'   ? float_from_bits(bits, width)
           : type[0] == 'i' ? (double)(int32_t)bits
                            : (double)bits;
}
