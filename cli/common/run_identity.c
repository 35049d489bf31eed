#include "cli/common/run_identity.h"

#include "base/parse.h"
#include "cli/frame/command.h"
#include "config/identity/description.h"

#include <limits.h>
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

/* NULL also where --as-driver has stood in for the real one. */
static const struct json *device_of(const struct json *entry)
{
    const struct json *device = json_member(entry, "device");
    return json_string(device, "as_driver") ? NULL : device;
}

static bool fits_id(const struct json *given, const char *key, uint32_t id)
{
    const char *text = json_string(given, key);
    uint32_t number;

    return !text || !parse_number(text, &number) || number == id;
}

static bool fits_text(const struct json *given, const char *key, const char *own)
{
    const char *text = json_string(given, key);
    return !text || (own && !strcmp(text, own));
}

bool run_identity_fits_device(const struct json *entry, const struct device *device)
{
    const struct json *given = device_of(entry);

    return fits_id(given, "vendor_id", device->vendor_id) &&
           fits_id(given, "device_id", device->device_id) &&
           fits_text(given, "driver", device_driver_name(device->driver_id));
}

const char *run_identity_other_device(struct arena *arena, const struct json *entry,
                                      const struct device *device)
{
    const struct json *given = device_of(entry);
    const char *name = json_string(given, "name"), *version = json_string(given, "driver_version");
    struct version_text own = version_text(&device->version);

    if (run_identity_fits_device(entry, device) && fits_text(given, "driver_version", own.string))
        return NULL;
    return cli_format(arena, "%s with driver version %s", name ? name : "one",
                      version ? version : "unknown");
}

struct program run_identity_program(const struct json *entry)
{
    const struct json *given = json_member(entry, "program");
    const char *application_version = json_string(given, "application_version");
    const char *engine_version = json_string(given, "engine_version");
    const char *steam_app_id = json_string(given, "steam_app_id");
    uint64_t bits = json_number(given, "process_bits");
    /* An older dump does not give the program's width, so take ours, as the driver's is. */
    struct program program = {.bits = bits == 32 || bits == 64 ? bits : sizeof(void *) * CHAR_BIT};

    description_copy(program.executable, sizeof program.executable,
                     json_string(given, "executable"));
    description_copy(program.invoked_as, sizeof program.invoked_as,
                     json_string(given, "invoked_as"));
    description_copy(program.application, sizeof program.application,
                     json_string(given, "application"));
    description_copy(program.engine, sizeof program.engine, json_string(given, "engine"));
    version_parse(application_version ? application_version : "", &program.application_version);
    version_parse(engine_version ? engine_version : "", &program.engine_version);
    parse_number(steam_app_id ? steam_app_id : "", &program.steam_app_id);
    return program;
}
