#include "config/identity/driver.h"

#include "base/glob.h"
#include "base/names.h"
#include "base/parse.h"
#include "base/text.h"

const char *const platform_names[PLATFORM_COUNT] = {"linux", "windows", "android"};

enum {
#define DRIVER(id, constant, name) DRIVER_##constant = id,
#include "config/identity/driver_ids.inc"
#undef DRIVER
};

static const char *const driver_names[] = {
#define DRIVER(id, constant, name) [id] = name,
#include "config/identity/driver_ids.inc"
#undef DRIVER
};

enum {
    VENDOR_ANY = 0,
    VENDOR_AMD = 0x1002,
    VENDOR_IMAGINATION = 0x1010,
    VENDOR_APPLE = 0x106B,
    VENDOR_NVIDIA = 0x10DE,
    VENDOR_ARM = 0x13B5,
    VENDOR_MICROSOFT = 0x1414,
    VENDOR_SAMSUNG = 0x144D,
    VENDOR_BROADCOM = 0x14E4,
    VENDOR_GOOGLE = 0x1AE0,
    VENDOR_QUALCOMM = 0x5143,
    VENDOR_INTEL = 0x8086,
    VENDOR_MESA = 0x10005,
    VENDOR_QUALCOMM_ACPI = 0x4D4F4351, /* "QCOM", on Windows */
};

static const struct {
    const char *name;
    uint32_t id;
} vendors[] = {
    {"amd", VENDOR_AMD},
    {"apple", VENDOR_APPLE},
    {"arm", VENDOR_ARM},
    {"broadcom", VENDOR_BROADCOM},
    {"google", VENDOR_GOOGLE},
    {"imagination", VENDOR_IMAGINATION},
    {"intel", VENDOR_INTEL},
    {"mesa", VENDOR_MESA},
    {"microsoft", VENDOR_MICROSOFT},
    {"nvidia", VENDOR_NVIDIA},
    {"qualcomm", VENDOR_QUALCOMM},
    {"samsung", VENDOR_SAMSUNG},
};

uint32_t driver_usual_vendor_id(uint32_t vendor_id)
{
    return vendor_id == VENDOR_QUALCOMM_ACPI ? VENDOR_QUALCOMM : vendor_id;
}

const char *device_vendor_name(uint32_t vendor_id)
{
    for (size_t i = 0; i < COUNT_OF(vendors); i++) {
        if (vendors[i].id == driver_usual_vendor_id(vendor_id))
            return vendors[i].name;
    }
    return NULL;
}

const char *device_driver_name(uint32_t driver_id)
{
    return driver_id < COUNT_OF(driver_names) ? driver_names[driver_id] : NULL;
}

uint32_t driver_require_vendor(struct job *job, const char *text)
{
    uint32_t id;

    if (parse_number(text, &id))
        return driver_usual_vendor_id(id);
    return vendors[names_require(job, NAMES_OF(vendors, name), "vendor", text)].id;
}

uint32_t driver_require_id(struct job *job, const char *text)
{
    uint32_t id;
    return parse_number(text, &id) ? id : names_require(job, NAMES(driver_names), "driver", text);
}

/* --- Guesses --- */

#define PLATFORM_ANY PLATFORM_COUNT

/* The first row that fits a device names its driver. */
static const struct guess {
    uint32_t vendor;
    enum platform platform;
    const char *device_name;
    uint32_t driver;
} guesses[] = {
    /* These two report the vendor of the GPU behind them. */
    {VENDOR_ANY, PLATFORM_ANY, "*Venus*", DRIVER_MESA_VENUS},
    {VENDOR_ANY, PLATFORM_ANY, "Microsoft Direct3D12*", DRIVER_MESA_DOZEN},
    {VENDOR_AMD, PLATFORM_ANY, "*RADV*", DRIVER_MESA_RADV},
    {VENDOR_AMD, PLATFORM_LINUX, "", DRIVER_MESA_RADV},
    {VENDOR_AMD, PLATFORM_ANY, "*", DRIVER_AMD_PROPRIETARY},
    {VENDOR_AMD, PLATFORM_LINUX, "*", DRIVER_AMD_OPEN_SOURCE},
    {VENDOR_NVIDIA, PLATFORM_ANY, "*NVK*", DRIVER_MESA_NVK},
    {VENDOR_NVIDIA, PLATFORM_ANY, "*", DRIVER_NVIDIA_PROPRIETARY},
    {VENDOR_INTEL, PLATFORM_WINDOWS, "*", DRIVER_INTEL_PROPRIETARY_WINDOWS},
    {VENDOR_INTEL, PLATFORM_ANY, "*", DRIVER_INTEL_OPEN_SOURCE_MESA},
    {VENDOR_QUALCOMM, PLATFORM_ANY, "*Turnip*", DRIVER_MESA_TURNIP},
    {VENDOR_QUALCOMM, PLATFORM_ANY, "*", DRIVER_QUALCOMM_PROPRIETARY},
    {VENDOR_ARM, PLATFORM_ANY, "*Panfrost*", DRIVER_MESA_PANVK},
    {VENDOR_ARM, PLATFORM_ANY, "*", DRIVER_ARM_PROPRIETARY},
    {VENDOR_IMAGINATION, PLATFORM_ANY, "*", DRIVER_IMAGINATION_PROPRIETARY},
    {VENDOR_IMAGINATION, PLATFORM_LINUX, "*", DRIVER_IMAGINATION_OPEN_SOURCE_MESA},
    {VENDOR_SAMSUNG, PLATFORM_ANY, "*", DRIVER_SAMSUNG_PROPRIETARY},
    {VENDOR_BROADCOM, PLATFORM_ANY, "V3D*", DRIVER_MESA_V3DV},
    {VENDOR_BROADCOM, PLATFORM_ANY, "*", DRIVER_BROADCOM_PROPRIETARY},
    {VENDOR_GOOGLE, PLATFORM_ANY, "*", DRIVER_GOOGLE_SWIFTSHADER},
    {VENDOR_MESA, PLATFORM_ANY, "llvmpipe*", DRIVER_MESA_LLVMPIPE},
};

uint32_t driver_guess_id(uint32_t vendor_id, enum platform platform, const char *device_name)
{
    for (const struct guess *row = guesses; row < guesses + COUNT_OF(guesses); row++) {
        if ((row->vendor == VENDOR_ANY || row->vendor == driver_usual_vendor_id(vendor_id)) &&
            (row->platform == PLATFORM_ANY || row->platform == platform) &&
            glob_matches(row->device_name, device_name))
            return row->driver;
    }
    return 0;
}

void driver_guess_device(uint32_t driver_id, uint32_t *vendor_id, enum platform *platform)
{
    for (const struct guess *row = guesses; row < guesses + COUNT_OF(guesses); row++) {
        if (row->driver == driver_id && row->vendor != VENDOR_ANY) {
            *vendor_id = row->vendor;
            *platform = row->platform == PLATFORM_ANY ? *platform : row->platform;
            return;
        }
    }
}

/* --- One system's layer over another's driver --- */

unsigned driver_platforms(uint32_t driver_id, enum platform platform)
{
    bool is_for_phones =
        driver_id == DRIVER_ARM_PROPRIETARY || driver_id == DRIVER_IMAGINATION_PROPRIETARY ||
        driver_id == DRIVER_QUALCOMM_PROPRIETARY || driver_id == DRIVER_SAMSUNG_PROPRIETARY;

    /* Some boards run Linux itself with these drivers, so `linux` still holds. */
    return 1u << platform | (unsigned)(is_for_phones && platform == PLATFORM_LINUX)
                                << PLATFORM_ANDROID;
}

/* --- Versions. The driver decides the numbering, not the vendor: NVK is Mesa's. --- */

static bool is_mesa(uint32_t driver_id)
{
    const char *name = device_driver_name(driver_id);
    return name && strstr(name, "mesa");
}

/* A development build of Mesa reports the step below its name: 25.3.0-devel is 25.2.99. */
static struct version step_below(struct version version)
{
    version.count = 3;
    for (unsigned i = version.count; i-- > 0;) {
        if (version.fields[i]) {
            version.fields[i]--;
            break;
        }
        version.fields[i] = 99;
    }
    return version;
}

/* From "Mesa 22.3.6 (LLVM 15.0.6)". */
static struct version mesa_version_in(const char *driver_info)
{
    const char *name = strstr(driver_info, "Mesa ");
    struct version version = {0};
    const char *end = name ? version_parse(name + strlen("Mesa "), &version) : NULL;

    return end && text_after(end, "-devel") ? step_below(version) : version;
}

/* The packed minor has 8 bits, so 535.261.03 is whole only in driverInfo. */
static struct version nvidia_version(uint32_t packed, const char *driver_info)
{
    struct version version = {
        {packed >> 22, packed >> 14 & 0xFF, packed >> 6 & 0xFF, packed & 0x3F},
        packed & 0x3F ? 4 : 3};

    version_parse(driver_info, &version);
    return version;
}

struct version driver_decode_version(uint32_t driver_id, uint32_t packed, const char *driver_info)
{
    const struct version unknown = {0}, standard = version_unpack(packed);

    /* Older lavapipes report the constant 1. */
    if (is_mesa(driver_id) && !standard.fields[0])
        return mesa_version_in(driver_info);
    if (!packed)
        return unknown;

    switch (driver_id) {
    case DRIVER_NVIDIA_PROPRIETARY:
        return nvidia_version(packed, driver_info);
    case DRIVER_INTEL_PROPRIETARY_WINDOWS:
        return (struct version){{packed >> 14, packed & 0x3FFF}, 2};
    case DRIVER_QUALCOMM_PROPRIETARY:
        /* Versions before 512 have an undocumented format. */
        return packed >> 31 ? standard : unknown;
    case DRIVER_ARM_PROPRIETARY:
        /* Old Arm drivers report a hash in place of a version. */
        return standard.fields[2] || standard.fields[0] > 100 ? unknown : standard;
    default:
        return standard;
    }
}

struct version driver_reported_version(uint32_t driver_id, struct version published)
{
    /* Intel's Windows driver reports only the last two fields of 31.0.101.2115. */
    if (driver_id == DRIVER_INTEL_PROPRIETARY_WINDOWS && published.count == 4)
        return (struct version){{published.fields[2], published.fields[3]}, 2};
    return published;
}

struct version driver_require_version(struct job *job, uint32_t driver_id, const char *text)
{
    struct version version;
    const char *end = version_parse(text, &version);

    if (end && is_mesa(driver_id) && text_after(end, "-devel"))
        return step_below(version);
    if (end && is_mesa(driver_id) && text_after(end, "-rc"))
        return version;
    return driver_reported_version(driver_id, version_require(job, text));
}
