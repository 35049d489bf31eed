/* SPIRV-Tools' validator, which both companions hold. */
#ifndef MEND_VALIDATOR_HPP
#define MEND_VALIDATOR_HPP

#include "mend/complaint.hpp"

extern "C" {
#include "ir/raw.h"
}

#include <spirv-tools/libspirv.hpp>

/* It takes every version of SPIR-V, and the validator holds a module to the version it declares. */
constexpr spv_target_env environment = SPV_ENV_VULKAN_1_3;

inline spvtools::MessageConsumer listener(spirv_complaint *why, bool has_lines = false)
{
    return [=](spv_message_level_t level, const char *, const spv_position_t &place,
               const char *message) {
        if (level > SPV_MSG_ERROR || *why->message)
            return;
        if (has_lines) {
            why->line = static_cast<unsigned>(place.line + 1);
            why->column = static_cast<unsigned>(place.column + 1);
        }
        complain(why, message);
    };
}

inline bool parses(code module, spirv_complaint *why)
{
    spvtools::Context context(environment);

    if (module.size % sizeof(uint32_t)) {
        complain(why, "its size is not a whole number of words");
        return false;
    }
    context.SetMessageConsumer(listener(why));
    return spvBinaryParse(context.CContext(), nullptr, module.words, module.size / sizeof(uint32_t),
                          nullptr, nullptr, nullptr) == SPV_SUCCESS;
}

inline bool is_valid(code module, spirv_complaint *why)
{
    spvtools::SpirvTools tools(environment);
    spvtools::ValidatorOptions options;

    options.SetScalarBlockLayout(true);
    options.SetWorkgroupScalarBlockLayout(true);
    options.SetAllowLocalSizeId(true);
    tools.SetMessageConsumer(listener(why));
    return tools.Validate(module.words, module.size / sizeof(uint32_t), options);
}

/* SPIRV-Tools parses no module from a language that is newer than it, such as Slang, though no rule
 * depends on the language. */
inline code without_language(code module, Words &copy)
{
    for (ir_raw raw = ir_raw_start(module.words, module.size); ir_raw_next(&raw);) {
        if (raw.opcode == SpvOpSource && raw.count > 1 && raw.words[1] > SpvSourceLanguageHLSL) {
            if (copy.empty())
                copy.assign(module.words, module.words + module.size / sizeof(uint32_t));
            copy[static_cast<size_t>(raw.words - module.words) + 1] = SpvSourceLanguageUnknown;
        }
    }
    return copy.empty() ? module : code{copy.data(), module.size};
}

inline spirv_validity validate(code module, spirv_complaint *why)
{
    Words copy;

    if (!attempt(why, [&] { return parses(module = without_language(module, copy), why); }))
        return SPIRV_UNREADABLE;
    return attempt(why, [&] { return is_valid(module, why); }) ? SPIRV_VALID : SPIRV_INVALID;
}

#endif
