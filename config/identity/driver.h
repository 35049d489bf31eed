/* What is known of vendors and drivers: their names, and how each numbers its versions. */
#ifndef CONFIG_IDENTITY_DRIVER_H
#define CONFIG_IDENTITY_DRIVER_H

#include "config/identity/version.h"

enum platform { PLATFORM_LINUX, PLATFORM_WINDOWS, PLATFORM_ANDROID, PLATFORM_COUNT };

extern const char *const platform_names[PLATFORM_COUNT];

/* The names that rules use ("amd", "mesa_radv"), or NULL for an id that has none. */
const char *device_vendor_name(uint32_t vendor_id);
const char *device_driver_name(uint32_t driver_id);

/* The id for a name or a number, such as "AMD" or "0x1002"; anything else fails the job. */
uint32_t driver_require_vendor(struct job *job, const char *text);
uint32_t driver_require_id(struct job *job, const char *text);

/* One id for a vendor that has two. */
uint32_t driver_usual_vendor_id(uint32_t vendor_id);

/* The likeliest driver of a device that does not say, or 0. */
uint32_t driver_guess_id(uint32_t vendor_id, enum platform platform, const char *device_name);

/* The vendor and the platform that go with a driver. Either is left alone if it can be any. */
void driver_guess_device(uint32_t driver_id, uint32_t *vendor_id, enum platform *platform);

/* The values of `os` that hold for a driver under a layer that is built for `platform`, as bits.
 * Winlator puts Linux's programs over Android's driver. */
unsigned driver_platforms(uint32_t driver_id, enum platform platform);

/* The version in the driver's own numbering, which may be unknown. */
struct version driver_decode_version(uint32_t driver_id, uint32_t packed, const char *driver_info);

/* What the driver reports of a version as its maker publishes it. */
struct version driver_reported_version(uint32_t driver_id, struct version published);

/* The same from text, which for Mesa may end in "-devel"; anything else fails the job. */
struct version driver_require_version(struct job *job, uint32_t driver_id, const char *text);

#endif
