#include "tests/support/judge.h"

#include "tests/support/support.h"

#include <spirv-tools/libspirv.h>
#include <string.h>

static void *current_function(const char *name)
{
    static void *library;
    const char *why;

    if (!library && !(library = os_library_open("libSPIRV-Tools-shared.so", &why)))
        test_fail("%s", why);
    void *function = os_library_symbol(library, name);
    if (!function)
        test_fail("the current SPIRV-Tools lacks %s", name);
    return function;
}

/* The C interface of SPIRV-Tools is stable, so the system's header describes both libraries. */
#define TOOL(name) (test_on_current_stack() ? (__typeof__(name) *)current_function(#name) : name)

static spv_context context_for(const char *environment)
{
    static spv_context contexts[64];
    spv_target_env target;

    if (!TOOL(spvParseTargetEnv)(environment, &target) || target >= COUNT_OF(contexts))
        test_fail("unknown environment %s", environment);
    if (!contexts[target])
        contexts[target] = TOOL(spvContextCreate)(target);
    return contexts[target];
}

static const char *complaint(struct arena *arena, spv_result_t result, spv_diagnostic diagnostic)
{
    const char *text = NULL;

    if (result != SPV_SUCCESS)
        text = test_format(arena, "%s", diagnostic ? diagnostic->error : "no reason is given");
    TOOL(spvDiagnosticDestroy)(diagnostic);
    return text;
}

const char *judge_assemble(struct arena *arena, const char *environment, const char *text,
                           struct code *code)
{
    spv_binary binary = NULL;
    spv_diagnostic diagnostic = NULL;
    spv_result_t result = TOOL(spvTextToBinaryWithOptions)(
        context_for(environment), text, strlen(text),
        SPV_TEXT_TO_BINARY_OPTION_PRESERVE_NUMERIC_IDS, &binary, &diagnostic);

    if (result == SPV_SUCCESS) {
        code->size = binary->wordCount * sizeof(uint32_t);
        code->words = test_copy(arena, binary->code, code->size);
    }
    TOOL(spvBinaryDestroy)(binary);
    return complaint(arena, result, diagnostic);
}

static spv_validator_options create_options(const char *flags)
{
    spv_validator_options options = TOOL(spvValidatorOptionsCreate)();

    if (strstr(flags, "--scalar-block-layout"))
        TOOL(spvValidatorOptionsSetScalarBlockLayout)(options, true);
    if (strstr(flags, "--uniform-buffer-standard-layout"))
        TOOL(spvValidatorOptionsSetUniformBufferStandardLayout)(options, true);
    if (strstr(flags, "--allow-localsizeid"))
        TOOL(spvValidatorOptionsSetAllowLocalSizeId)(options, true);
    if (strstr(flags, "--allow-offset-texture-operand") && test_on_current_stack()) {
        void (*allow)(spv_validator_options, bool) =
            current_function("spvValidatorOptionsSetAllowOffsetTextureOperand");
        allow(options, true);
    }
    /* Naming every id would double the validator's time. */
    TOOL(spvValidatorOptionsSetFriendlyNames)(options, false);
    return options;
}

const char *judge_validate(struct arena *arena, const char *environment, const char *flags,
                           struct code code)
{
    spv_validator_options options = create_options(flags);
    spv_const_binary_t binary = {code.words, code.size / sizeof(uint32_t)};
    spv_diagnostic diagnostic = NULL;
    spv_result_t result =
        TOOL(spvValidateWithOptions)(context_for(environment), options, &binary, &diagnostic);

    TOOL(spvValidatorOptionsDestroy)(options);
    return complaint(arena, result, diagnostic);
}

const char *judge_disassemble(struct arena *arena, struct code code, const char **text)
{
    spv_text printed = NULL;
    spv_diagnostic diagnostic = NULL;
    spv_result_t result =
        TOOL(spvBinaryToText)(context_for("spv1.6"), code.words, code.size / sizeof(uint32_t),
                              SPV_BINARY_TO_TEXT_OPTION_NO_HEADER, &printed, &diagnostic);

    if (result == SPV_SUCCESS)
        *text = test_format(arena, "%s", printed->str);
    TOOL(spvTextDestroy)(printed);
    return complaint(arena, result, diagnostic);
}
