#include "mend/complaint.hpp"

extern "C" {
#include "ir/raw.h"
}

#include <spirv-tools/optimizer.hpp>

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <sstream>

namespace
{

/* It takes every version of SPIR-V, and the validator holds a module to the version it declares. */
constexpr spv_target_env environment = SPV_ENV_VULKAN_1_3;

spvtools::MessageConsumer listener(spirv_complaint *why, bool has_lines = false)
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

bool parses(code module, spirv_complaint *why)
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

bool is_valid(code module, spirv_complaint *why)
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
code without_language(code module, Words &copy)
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

spirv_validity validate(code module, spirv_complaint *why)
{
    Words copy;

    if (!attempt(why, [&] { return parses(module = without_language(module, copy), why); }))
        return SPIRV_UNREADABLE;
    return attempt(why, [&] { return is_valid(module, why); }) ? SPIRV_VALID : SPIRV_INVALID;
}

bool assemble(arena *memory, const char *source, size_t length, uint32_t version, code *module,
              spirv_complaint *why)
{
    return attempt(why, [&] {
        spvtools::SpirvTools tools(environment);
        Words words;

        tools.SetMessageConsumer(listener(why, true));
        if (!tools.Assemble(source, length, &words, SPV_TEXT_TO_BINARY_OPTION_PRESERVE_NUMERIC_IDS))
            return false;
        words.at(1) = version;
        *module = keep(memory, words);
        return true;
    });
}

const char *disassemble(arena *memory, code module, unsigned style, spirv_complaint *why)
{
    uint32_t options = (style & SPIRV_STYLE_HEADER ? 0 : SPV_BINARY_TO_TEXT_OPTION_NO_HEADER) |
                       (style & SPIRV_STYLE_NAMES ? SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES : 0) |
                       (style & SPIRV_STYLE_INDENT ? SPV_BINARY_TO_TEXT_OPTION_INDENT : 0);
    const char *result = nullptr;

    attempt(why, [&] {
        spvtools::SpirvTools tools(environment);
        std::string assembly;

        tools.SetMessageConsumer(listener(why));
        if (!parses(module, why) ||
            !tools.Disassemble(module.words, module.size / sizeof(uint32_t), &assembly, options))
            return false;
        result = keep(memory, assembly.data(), assembly.size());
        return true;
    });
    return result;
}

bool register_flags(spvtools::Optimizer &optimizer, std::string flags)
{
    std::replace(flags.begin(), flags.end(), '+', ' ');
    std::istringstream stream(flags);

    for (std::string flag; stream >> flag;)
        if (!optimizer.RegisterPassFromFlag(flag))
            return false;
    return true;
}

bool optimise(arena *memory, code module, const char *flags, code *result, spirv_complaint *why)
{
    return attempt(why, [&] {
        spvtools::Optimizer optimizer(environment);
        spvtools::OptimizerOptions options;
        Words words;

        optimizer.SetMessageConsumer(listener(why));
        options.set_run_validator(false);
        options.set_preserve_bindings(true);
        options.set_preserve_spec_constants(true);
        if (!register_flags(optimizer, flags) || !parses(module, why) || !is_valid(module, why) ||
            !optimizer.Run(module.words, module.size / sizeof(uint32_t), &words, options))
            return false;
        *result = keep(memory, words);
        return true;
    });
}

} // namespace

const spirv_tools shadermend_spirv_tools = {
    SHADERMEND_VERSION, spvSoftwareVersionString, validate, assemble, disassemble, optimise,
};
