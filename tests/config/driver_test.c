/* Each vendor's numbering, from values that real drivers report. */
#include "config/identity/device.h"
#include "tests/unit.h"

#include <stdio.h>

/* VkDriverId */
enum {
    AMD_PROPRIETARY = 1,
    RADV = 3,
    NVIDIA = 4,
    INTEL_WINDOWS = 5,
    ANV = 6,
    IMAGINATION = 7,
    QUALCOMM = 8,
    ARM = 9,
    SWIFTSHADER = 10,
    LAVAPIPE = 13,
    TURNIP = 18,
    VENUS = 22,
    NVK = 24,
};

#define PACK(major, minor, patch) ((uint32_t)(major) << 22 | (minor) << 12 | (patch))
#define PACK_NVIDIA(major, minor, patch) ((uint32_t)(major) << 22 | (minor) << 14 | (patch) << 6)

TEST(versions_are_read_in_the_drivers_own_numbering)
{
    static const struct {
        uint32_t driver, packed;
        const char *info, *expected;
    } cases[] = {
        {RADV, PACK(25, 2, 8), "Mesa 25.2.8", "25.2.8"},
        {RADV, PACK(25, 2, 99), "Mesa 25.3.0-devel (git-abc)", "25.2.99"},
        {NVK, PACK(25, 1, 4), "Mesa 25.1.4", "25.1.4"},
        {LAVAPIPE, 0x06802003, "Mesa 26.2.3 (LLVM 23.1.1)", "26.2.3"},
        {LAVAPIPE, 1, "Mesa 22.3.6 (LLVM 15.0.6)", "22.3.6"},
        {LAVAPIPE, 1, "Mesa 24.2.8-1ubuntu1~24.04.1 (LLVM 19.1.1)", "24.2.8"},
        {LAVAPIPE, 1, "Mesa 23.1.0-devel (git-1) (LLVM 15.0.6)", "23.0.99"},
        {LAVAPIPE, 1, "Mesa 24.0.0-devel (LLVM 15.0.6)", "23.99.99"},
        {LAVAPIPE, 1, "", "unknown"},
        {NVIDIA, 0x912c8100, "580.178.04", "580.178.4"},
        {NVIDIA, PACK_NVIDIA(450, 80, 2), "", "450.80.2"},
        {NVIDIA, PACK_NVIDIA(535, 261 & 0xFF, 3), "535.261.03", "535.261.3"},
        {INTEL_WINDOWS, 101 << 14 | 2115, "", "101.2115"},
        {AMD_PROPRIETARY, PACK(2, 0, 316), "24.7.1 (LLPC)", "2.0.316"},
        {QUALCOMM, PACK(512, 829, 0), "", "512.829.0"},
        {QUALCOMM, 54185879, "", "unknown"},
        {ARM, PACK(47, 0, 0), "", "47.0.0"},
        {ARM, PACK(47, 0, 5), "", "unknown"},
        {ARM, PACK(700, 3, 0), "", "unknown"},
        {SWIFTSHADER, 0x01400000, "", "5.0.0"},
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct device device = {.driver_id = cases[i].driver, .packed_version = cases[i].packed};

        snprintf(device.driver_info, sizeof device.driver_info, "%s", cases[i].info);
        device_identify(&device);
        struct version_text text = version_text(&device.version);
        assert_string_equal(text.string, cases[i].expected);
        assert_false(device.driver_is_guessed);
    }
}

TEST(a_missing_driver_id_is_guessed)
{
    static const struct {
        uint32_t vendor;
        const char *name;
        uint32_t expected;
    } cases[] = {
        {0x1002, "AMD Radeon RX 6800 (RADV NAVI21)", RADV},
        {0x1002, "AMD Radeon RX 6800", AMD_PROPRIETARY},
        {0x1002, "Virtio-GPU Venus (AMD Radeon Graphics (RADV RENOIR))", VENUS},
        {0x10DE, "NVIDIA GeForce RTX 3060 (NVK GA106)", NVK},
        {0x10DE, "GeForce GTX 970", NVIDIA},
        {0x8086, "Intel(R) HD Graphics 620", ANV},
        {0x5143, "Adreno (TM) 506", QUALCOMM},
        {0x4D4F4351, "Adreno (TM) 690", QUALCOMM},
        {0x5143, "Turnip Adreno (TM) 650", TURNIP},
        {0x13B5, "Mali-G72", ARM},
        {0x1010, "PowerVR Rogue GE8320", IMAGINATION},
        {0x1234, "Something else", 0},
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct device device = {.vendor_id = cases[i].vendor};

        snprintf(device.name, sizeof device.name, "%s", cases[i].name);
        device_identify(&device);
        assert_int_equal(device.driver_id, cases[i].expected);
        assert_int_equal(device.driver_is_guessed, cases[i].expected != 0);
    }
}

TEST(spoofing_replaces_the_identity_and_keeps_the_features)
{
    struct device device = {.vendor_id = 0x10005, .driver_id = LAVAPIPE, .name = "llvmpipe"};
    struct failure why;

    feature_set_add(&device.features, (unsigned)vulkan_feature_find("shaderInt16"));
    assert_false(device_spoof(&device, "driver=mesa_radv,version=new", &why));
    assert_int_equal(device.driver_id, LAVAPIPE);

    assert_true(device_spoof(&device, " Driver = MESA_RADV , version=26.0.0-devel,", &why));
    struct version_text text = version_text(&device.version);
    assert_string_equal(text.string, "25.99.99");
    assert_int_equal(device.vendor_id, 0x1002);
    assert_string_equal(device.name, "");
    assert_true(feature_set_has_named(&device.features, "shaderInt16"));
    assert_false(feature_set_has_named(&device.features, "shaderInt64"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(versions_are_read_in_the_drivers_own_numbering),
        cmocka_unit_test(a_missing_driver_id_is_guessed),
        cmocka_unit_test(spoofing_replaces_the_identity_and_keeps_the_features),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
