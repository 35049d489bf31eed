/* Winlator: this build, for Linux, over a driver that reports itself as a phone's. */
#include "tests/layer/fixture.h"

#include <string.h>

enum { ARM = 0x13B5, QUALCOMM = 0x5143, SAMSUNG = 0x144D };

static void open_as(uint32_t vendor, VkDriverId driver)
{
    use_rules("{\"id\": \"phone\", \"match\": {\"os\": \"android\"}, \"passes\": \"strip-names\"},"
              "{\"id\": \"board\", \"match\": {\"os\": \"linux\"}, \"passes\": \"strip-names\"}");
    set_variable("SHADERMEND_LOG", "info");
    recorder.vendor_id = vendor;
    recorder.driver_id = driver;
    open_on_recorder();
}

static bool applies(const char *rule)
{
    struct arena arena = {0};
    bool found = strstr(log_text(), test_format(&arena, "the rule %s applies", rule));

    arena_free(&arena);
    return found;
}

TEST(qualcomms_driver_gets_its_rules_for_android)
{
    open_as(QUALCOMM, VK_DRIVER_ID_QUALCOMM_PROPRIETARY);
    assert_true(applies("qualcomm-matrix-arguments"));
}

TEST(so_does_samsungs)
{
    open_as(SAMSUNG, VK_DRIVER_ID_SAMSUNG_PROPRIETARY);
    assert_true(applies("samsung-atomic-store"));
}

TEST(so_does_one_that_gives_no_driver_id)
{
    open_as(QUALCOMM, 0);
    assert_true(applies("qualcomm-matrix-arguments"));
}

TEST(a_users_rules_match_for_either_system)
{
    open_as(ARM, VK_DRIVER_ID_ARM_PROPRIETARY);
    assert_true(applies("phone") && applies("board"));
}

TEST(turnip_is_a_driver_for_linux)
{
    open_as(QUALCOMM, VK_DRIVER_ID_MESA_TURNIP);
    assert_true(applies("board"));
    assert_false(applies("phone") || applies("qualcomm-matrix-arguments"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LAYER_TEST(qualcomms_driver_gets_its_rules_for_android),
        LAYER_TEST(so_does_samsungs),
        LAYER_TEST(so_does_one_that_gives_no_driver_id),
        LAYER_TEST(a_users_rules_match_for_either_system),
        LAYER_TEST(turnip_is_a_driver_for_linux),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
