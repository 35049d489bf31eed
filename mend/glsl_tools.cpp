#include "mend/validator.hpp"

extern "C" {
#pragma GCC visibility push(default)
#include "mend/glsl_tools.h"
#pragma GCC visibility pop
}

#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>
#include <glslang/build_info.h>
#include <spirv_cross/spirv_cross_c.h>
#include <spirv_cross/spirv_glsl.hpp>

#include <algorithm>
#include <csetjmp>
#include <cstdio>
#include <cstring>
#include <stdexcept>
#include <string>

namespace
{

constexpr unsigned glsl_version = 460;

/* --- Assertions --- */

/* Distributions build these libraries with assertions, which would end the application. No
 * exception can pass a call that is declared not to throw, so a jump it is, and what the library
 * had allocated is lost. */
thread_local std::jmp_buf *way_out;
thread_local const char *failed_assertion;

template <typename Work> bool attempt_despite_assertions(spirv_complaint *why, Work work)
{
    std::jmp_buf here;

    if (setjmp(here)) { // NOLINT(cert-err52-cpp)
        way_out = nullptr;
        std::snprintf(why->message, sizeof why->message, "the assertion '%s' failed",
                      failed_assertion);
        return false;
    }
    way_out = &here;
    bool done = attempt(why, work);
    way_out = nullptr;
    return done;
}

/* --- SPIR-V to GLSL --- */

/* Derivatives, whether explicit or for a level of detail, and subgroup operations. */
bool involves_other_invocations(uint32_t op)
{
    return op == spv::OpImageSampleImplicitLod || op == spv::OpImageSampleDrefImplicitLod ||
           op == spv::OpImageSampleProjImplicitLod || op == spv::OpImageSampleProjDrefImplicitLod ||
           op == spv::OpImageQueryLod || (op >= spv::OpDPdx && op <= spv::OpFwidthCoarse) ||
           (op >= spv::OpGroupNonUniformElect && op <= spv::OpGroupNonUniformQuadSwap) ||
           (op >= spv::OpSubgroupBallotKHR && op <= spv::OpSubgroupReadInvocationKHR);
}

class Decompiler : public spirv_cross::CompilerGLSL
{
  public:
    using CompilerGLSL::CompilerGLSL;

    /* For an instruction that it does not know, SPIRV-Cross writes a comment and goes on, until it
     * misses the result. */
    std::string translate()
    {
        try {
            compile();
        } catch (const spirv_cross::CompilerError &) {
            look_for_gaps();
            throw;
        }
        look_for_gaps();
        return without_buffer_samplers(buffer.str());
    }

  private:
    /* It declares every texel buffer with a sampler, which SPIR-V 1.6 forbids. */
    std::string without_buffer_samplers(std::string glsl)
    {
        using spirv_cross::SPIRType;
        bool has_any = false;

        ir.for_each_typed_id<SPIRType>([&](uint32_t, const SPIRType &type) {
            has_any |= type.basetype == SPIRType::SampledImage && type.image.dim == spv::DimBuffer;
        });
        for (size_t at = 0; !has_any && (at = glsl.find("samplerBuffer", at)) != std::string::npos;)
            glsl.replace(at, std::strlen("sampler"), "texture");
        return glsl;
    }

    void look_for_gaps()
    {
        std::string glsl = buffer.str();
        size_t gap = glsl.find("// unimplemented");

        if (gap != std::string::npos)
            throw std::runtime_error(glsl.substr(gap + 3, glsl.find('\n', gap) - gap - 3));
    }

    bool declares(spv::Capability capability) const
    {
        const auto &all = get_declared_capabilities();
        return std::find(all.begin(), all.end(), capability) != all.end();
    }

    void require_missing_extensions()
    {
        spv::ExecutionModel model = get_execution_model();
        bool has_subgroups = false;

        for (uint32_t i = spv::CapabilityGroupNonUniform; i <= spv::CapabilityGroupNonUniformQuad;
             i++)
            has_subgroups |= declares(static_cast<spv::Capability>(i));

        bool may_pick_layer = model == spv::ExecutionModelVertex ||
                              model == spv::ExecutionModelTessellationEvaluation;
        const struct {
            spv::Capability capability;
            const char *name;
            bool applies = true;
        } extensions[] = {
            {spv::CapabilityVulkanMemoryModel, "GL_KHR_memory_scope_semantics"},
            {spv::CapabilityInt64Atomics, "GL_EXT_shader_atomic_int64"},
            {spv::CapabilityImageQuery, "GL_EXT_samplerless_texture_functions"},
            {spv::CapabilityStorageImageReadWithoutFormat, "GL_EXT_shader_image_load_formatted"},
            {spv::CapabilityShaderLayer, "GL_ARB_shader_viewport_layer_array", may_pick_layer},
            {spv::CapabilityShaderViewportIndex, "GL_ARB_shader_viewport_layer_array",
             may_pick_layer},
            {spv::CapabilityShaderViewportIndexLayerEXT, "GL_ARB_shader_viewport_layer_array",
             may_pick_layer},
            {spv::CapabilityFloat16, "GL_EXT_shader_subgroup_extended_types_float16",
             has_subgroups},
            {spv::CapabilityInt8, "GL_EXT_shader_subgroup_extended_types_int8", has_subgroups},
            {spv::CapabilityInt16, "GL_EXT_shader_subgroup_extended_types_int16", has_subgroups},
            {spv::CapabilityInt64, "GL_EXT_shader_subgroup_extended_types_int64", has_subgroups},
        };

        for (const auto &extension : extensions)
            if (extension.applies && declares(extension.capability) &&
                !has_extension(extension.name))
                forced_extensions.push_back(extension.name);
    }

    /* An expression may end up behind `?:`, `&&` or `||`, which not every invocation evaluates. */
    void emit_instruction(const spirv_cross::Instruction &instruction) override
    {
        if (involves_other_invocations(instruction.op))
            forced_temporaries.insert(stream(instruction)[1]);
        CompilerGLSL::emit_instruction(instruction);
    }

    void emit_header() override
    {
        spirv_cross::SpecializationConstant size[3];

        require_missing_extensions();
        CompilerGLSL::emit_header();
        if (ir.memory_model == spv::MemoryModelVulkan)
            statement("#pragma use_vulkan_memory_model\n");

        /* Beside local_size_x_id, this is the specialization constant's default. */
        get_work_group_size_specialization_constants(size[0], size[1], size[2]);
        for (unsigned axis = 0; axis < 3; axis++) {
            if (size[axis].id)
                statement("layout(local_size_", "xyz"[axis], " = ",
                          get_constant(size[axis].id).scalar(), ") in;");
        }
    }
};

const char *decompile(arena *memory, code module, const char *entry_point, uint32_t model,
                      spirv_complaint *why)
{
    const char *result = nullptr;

    attempt_despite_assertions(why, [&] {
        Decompiler decompiler(module.words, module.size / sizeof(uint32_t));
        Decompiler::Options options;

        options.version = glsl_version;
        options.vulkan_semantics = true;
        decompiler.set_common_options(options);
        decompiler.set_entry_point(entry_point, static_cast<spv::ExecutionModel>(model));

        std::string glsl = decompiler.translate();
        result = keep(memory, glsl.data(), glsl.size());
        return true;
    });
    return result;
}

/* --- GLSL to SPIR-V --- */

EShLanguage language_of(uint32_t model)
{
    static const std::pair<spv::ExecutionModel, EShLanguage> languages[] = {
        {spv::ExecutionModelVertex, EShLangVertex},
        {spv::ExecutionModelTessellationControl, EShLangTessControl},
        {spv::ExecutionModelTessellationEvaluation, EShLangTessEvaluation},
        {spv::ExecutionModelGeometry, EShLangGeometry},
        {spv::ExecutionModelFragment, EShLangFragment},
        {spv::ExecutionModelGLCompute, EShLangCompute},
        {spv::ExecutionModelTaskNV, EShLangTask},
        {spv::ExecutionModelTaskEXT, EShLangTask},
        {spv::ExecutionModelMeshNV, EShLangMesh},
        {spv::ExecutionModelMeshEXT, EShLangMesh},
        {spv::ExecutionModelRayGenerationKHR, EShLangRayGen},
        {spv::ExecutionModelIntersectionKHR, EShLangIntersect},
        {spv::ExecutionModelAnyHitKHR, EShLangAnyHit},
        {spv::ExecutionModelClosestHitKHR, EShLangClosestHit},
        {spv::ExecutionModelMissKHR, EShLangMiss},
        {spv::ExecutionModelCallableKHR, EShLangCallable},
    };

    for (auto [known, language] : languages)
        if (known == model)
            return language;
    throw std::runtime_error("GLSL has no such stage");
}

/* glslang's own limits are those of a small device, and the driver is the judge. */
TBuiltInResource generous_limits()
{
    TBuiltInResource limits = *GetDefaultResources();

    for (int *limit : {&limits.maxComputeWorkGroupSizeX, &limits.maxComputeWorkGroupSizeY,
                       &limits.maxComputeWorkGroupSizeZ, &limits.maxGeometryOutputVertices,
                       &limits.maxMeshOutputVerticesEXT, &limits.maxMeshOutputPrimitivesEXT,
                       &limits.maxMeshWorkGroupSizeX_EXT, &limits.maxMeshWorkGroupSizeY_EXT,
                       &limits.maxMeshWorkGroupSizeZ_EXT, &limits.maxTaskWorkGroupSizeX_EXT,
                       &limits.maxTaskWorkGroupSizeY_EXT, &limits.maxTaskWorkGroupSizeZ_EXT,
                       &limits.maxTransformFeedbackInterleavedComponents})
        *limit = 4096;
    return limits;
}

/* Takes the first error from a log with lines such as "ERROR: 0:12: 'x' : undeclared identifier".
 */
bool complain_of(const char *log, spirv_complaint *why)
{
    const char *error = std::strstr(log, "ERROR: ");
    int start = 0;

    error = error ? error + std::strlen("ERROR: ") : log;
    if (std::sscanf(error, "%*u:%u: %n", &why->line, &start) < 1) // NOLINT(cert-err34-c)
        why->line = 0;
    error += start;
    if (!std::strncmp(error, "'' : ", 5))
        error += 5 + std::strspn(error + 5, " ");
    complain(why, std::string(error, std::strcspn(error, "\n")).c_str());
    return false;
}

bool compile(arena *memory, const char *source, uint32_t model, uint32_t version, code *module,
             spirv_complaint *why)
{
    return attempt_despite_assertions(why, [&] {
        /* The tables of built-ins are slow to make, and stay for as long as this library does. */
        static const bool is_initialised = glslang::InitializeProcess();
        static const TBuiltInResource limits = generous_limits();
        const auto rules = static_cast<EShMessages>(EShMsgSpvRules | EShMsgVulkanRules);
        const EShLanguage language = language_of(model);
        glslang::TShader shader(language);
        glslang::TProgram program;
        spv::SpvBuildLogger logger;
        Words words;

        shader.setStrings(&source, 1);
        shader.setEnvInput(glslang::EShSourceGlsl, language, glslang::EShClientVulkan, 100);
        shader.setEnvClient(glslang::EShClientVulkan, glslang::EShTargetVulkan_1_2);
        shader.setEnvTarget(glslang::EShTargetSpv,
                            static_cast<glslang::EShTargetLanguageVersion>(version));
        if (!is_initialised || !shader.parse(&limits, glsl_version, false, rules))
            return complain_of(shader.getInfoLog(), why);
        program.addShader(&shader);
        if (!program.link(rules))
            return complain_of(program.getInfoLog(), why);

        glslang::GlslangToSpv(*program.getIntermediate(language), words, &logger);
        if (!logger.getAllMessages().empty())
            return complain_of(logger.getAllMessages().c_str(), why);
        *module = keep(memory, words);
        return true;
    });
}

#define DOTTED(major, minor) #major "." #minor
#define VERSION(major, minor) DOTTED(major, minor)

/* SPIRV-Cross numbers only its C interface. */
const char *version()
{
    return "glslang " VERSION(
        GLSLANG_VERSION_MAJOR,
        GLSLANG_VERSION_MINOR) ", SPIRV-Cross " VERSION(SPVC_C_API_VERSION_MAJOR,
                                                        SPVC_C_API_VERSION_MINOR);
}

} // namespace

/* The linker's --wrap leads here. Other systems' libraries are ours, and have no assertions. */
#ifdef __GLIBC__
extern "C" {
// NOLINTBEGIN(bugprone-reserved-identifier)
[[noreturn]] void __real___assert_fail(const char *, const char *, unsigned, const char *);

[[noreturn]] void __wrap___assert_fail(const char *assertion, const char *file, unsigned line,
                                       const char *function)
{
    failed_assertion = assertion;
    if (way_out)
        std::longjmp(*way_out, 1); // NOLINT(cert-err52-cpp)
    __real___assert_fail(assertion, file, line, function);
}
// NOLINTEND(bugprone-reserved-identifier)
}
#endif

const glsl_tools shadermend_glsl_tools = {SHADERMEND_VERSION, version, validate,
                                          decompile,          compile, os_call_in_thread};
