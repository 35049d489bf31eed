/* Runs under the planted fault `hang`. The command would wait 20 seconds for each hang, so this
 * program takes its place, also as the device's child. */
#include "audit/fault.h"
#include "base/os.h"
#include "hang.comp.h"
#include "tests/unit.h"

enum { HANG_MILLISECONDS = 1500 };

static void a_hang_is_the_drivers_fault(void **state)
{
    struct arena arena = {0};
    const char *arguments[] = {os_program_path(&arena), AUDIT_DEVICE_ARGUMENT, NULL};
    struct failure why;
    static struct experience experience;
    struct auditor auditor = {audit_device_open(arguments, 0, &why), &shadermend_spirv_tools,
                              .experience = &experience};
    struct subject subject = {{hang_comp, sizeof hang_comp}, "main", IR_STAGE_COMPUTE};

    (void)state;
    assert_non_null(auditor.device);
    audit_device_set_timeout(auditor.device, HANG_MILLISECONDS);

    struct finding finding = audit_subject(&auditor, subject, &arena);
    assert_int_equal(finding.verdict, VERDICT_DRIVER);
    assert_non_null(strstr(finding.why, "the driver hangs"));
    fault_free(finding.fault);
    audit_device_close(auditor.device);
    arena_free(&arena);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_hang_is_the_drivers_fault)};

    if (argc > 1 && !strcmp(argv[1], AUDIT_DEVICE_ARGUMENT))
        return audit_device_serve();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
