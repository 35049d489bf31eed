#include "mend/validator.hpp"

#include <spirv-tools/optimizer.hpp>

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <sstream>

namespace
{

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
