#include "logging/identity.h"

#include "config/plan/plan.h"

#include <inttypes.h>

static void append_member(struct text *json, const char *before, const char *key, const char *value)
{
    text_format(json, "%s\"%s\": ", before, key);
    text_append_json_string(json, value && *value ? value : NULL);
}

static void append_device(struct text *json, const struct plan *plan)
{
    const struct device *device = &plan->device;

    append_member(json, "{", "name", device->name);
    append_member(json, ", ", "vendor", device_vendor_name(device->vendor_id));
    text_format(json, ", \"vendor_id\": \"0x%04" PRIx32 "\", \"device_id\": \"0x%04" PRIx32 "\"",
                device->vendor_id, device->device_id);
    append_member(json, ", ", "driver", device_driver_name(device->driver_id));
    append_member(json, ", ", "driver_version", version_text(&device->version).string);
    append_member(json, ", ", "driver_info", device->driver_info);
    append_member(json, ", ", "os", platform_names[device->platform]);
    append_member(json, ", ", "as_driver", plan->settings->values[SETTING_AS_DRIVER]);
    text_format(json, "}");
}

static void append_program(struct text *json, const struct program *program)
{
    append_member(json, "{", "executable", program->executable);
    append_member(json, ", ", "application", program->application);
    append_member(json, ", ", "application_version",
                  version_text(&program->application_version).string);
    append_member(json, ", ", "engine", program->engine);
    append_member(json, ", ", "engine_version", version_text(&program->engine_version).string);
    if (program->steam_app_id)
        text_format(json, ", \"steam_app_id\": \"%" PRIu32 "\"", program->steam_app_id);
    text_format(json, "}");
}

void identity_append_json(struct text *json, const struct plan *plan)
{
    text_format(json, "\"device\": ");
    if (plan->has_device)
        append_device(json, plan);
    else
        text_format(json, "null");
    text_format(json, ", \"program\": ");
    append_program(json, &plan->program);
}
