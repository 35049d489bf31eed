#include "cli/common/run_identity.h"

#include <string.h>

static const struct {
    const char *label, *object, *key;
} facts[] = {
    {"Device", "device", "name"},
    {"Vendor id", "device", "vendor_id"},
    {"Device id", "device", "device_id"},
    {"Driver", "device", "driver"},
    {"Driver version", "device", "driver_version"},
    {"Driver info", "device", "driver_info"},
    {"System", "device", "os"},
    {"Spoofed driver", "device", "as_driver"},
    {"Executable", "program", "executable"},
    {"Application", "program", "application"},
    {"Engine", "program", "engine"},
    {"Steam app id", "program", "steam_app_id"},
};

void run_identity_append_fact(struct text *lines, const char *label, const char *value)
{
    if (!value)
        return;
    text_format(lines, "%-18s", label);
    text_append_printable(lines, value, strlen(value));
    text_format(lines, "\n");
}

void run_identity_append(struct text *lines, const struct json *entry)
{
    for (size_t i = 0; i < COUNT_OF(facts); i++) {
        const struct json *object = json_member(entry, facts[i].object);
        run_identity_append_fact(lines, facts[i].label, json_string(object, facts[i].key));
    }
}
