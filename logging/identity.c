#include "logging/identity.h"

#include "config/plan/plan.h"

#include <inttypes.h>

/* An empty name is one that is not known. */
static void put_name(struct json_writer *json, const char *key, const char *name)
{
    json_put_string(json, key, name && *name ? name : NULL);
}

static void put_device(struct json_writer *json, const struct plan *plan)
{
    const struct device *device = &plan->device;

    json_open_object(json, "device");
    put_name(json, "name", device->name);
    put_name(json, "vendor", device_vendor_name(device->vendor_id));
    json_put_format(json, "vendor_id", "0x%04" PRIx32, device->vendor_id);
    json_put_format(json, "device_id", "0x%04" PRIx32, device->device_id);
    put_name(json, "driver", device_driver_name(device->driver_id));
    put_name(json, "driver_version", version_text(&device->version).string);
    put_name(json, "driver_info", device->driver_info);
    put_name(json, "os", platform_names[device->platform]);
    put_name(json, "as_driver", plan->settings->values[SETTING_AS_DRIVER]);
    json_close(json);
}

static void put_program(struct json_writer *json, const struct program *program)
{
    json_open_object(json, "program");
    put_name(json, "executable", program->executable);
    if (*program->invoked_as && strcmp(program->invoked_as, program->executable) != 0)
        put_name(json, "invoked_as", program->invoked_as);
    put_name(json, "application", program->application);
    put_name(json, "application_version", version_text(&program->application_version).string);
    put_name(json, "engine", program->engine);
    put_name(json, "engine_version", version_text(&program->engine_version).string);
    json_put_number(json, "process_bits", program->bits);
    if (program->steam_app_id)
        json_put_format(json, "steam_app_id", "%" PRIu32, program->steam_app_id);
    json_close(json);
}

void identity_put_json(struct json_writer *json, const struct plan *plan)
{
    if (plan->has_device)
        put_device(json, plan);
    else
        json_put_string(json, "device", NULL);
    put_program(json, &plan->program);
}
