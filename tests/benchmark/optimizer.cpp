#include "tests/benchmark/optimizer.h"

#include <fstream>
#include <spirv-tools/optimizer.hpp>

bool optimizer_run(const uint32_t *words, size_t count, const char *path)
{
    static const spvtools::Optimizer optimizer(SPV_ENV_UNIVERSAL_1_6);
    spvtools::OptimizerOptions options;
    std::vector<uint32_t> result;

    options.set_run_validator(false);
    if (!optimizer.Run(words, count, &result, options))
        return false;
    return !path || std::ofstream(path, std::ios::binary)
                        .write(reinterpret_cast<const char *>(result.data()),
                               static_cast<std::streamsize>(result.size() * sizeof(uint32_t)));
}
