#include "cli/common/run_identity.h"

#include "base/parse.h"
#include "config/identity/description.h"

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

struct program run_identity_program(const struct json *entry)
{
    const struct json *given = json_member(entry, "program");
    const char *application_version = json_string(given, "application_version");
    const char *engine_version = json_string(given, "engine_version");
    const char *steam_app_id = json_string(given, "steam_app_id");
    struct program program = {0};

    description_copy(program.executable, sizeof program.executable,
                     json_string(given, "executable"));
    description_copy(program.application, sizeof program.application,
                     json_string(given, "application"));
    description_copy(program.engine, sizeof program.engine, json_string(given, "engine"));
    version_parse(application_version ? application_version : "", &program.application_version);
    version_parse(engine_version ? engine_version : "", &program.engine_version);
    parse_number(steam_app_id ? steam_app_id : "", &program.steam_app_id);
    return program;
}
