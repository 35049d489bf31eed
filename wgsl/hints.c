#include "wgsl/hints.h"

#include "base/names.h"

/* In the tables, spaces separate a row's names. In a name `#` is 2, 3 or 4, and a last `*` is any
 * rest. In a spelling, each `#` is the name's next digit, or again its last. */

static const struct {
    const char *names, *spelling;
} types[] = {
    {"float", "f32"},
    {"int", "i32"},
    {"uint", "u32"},
    {"half float16_t min16float", "f16"},
    {"float# vec#", "vec#<f32>"},
    {"int# ivec#", "vec#<i32>"},
    {"uint# uvec#", "vec#<u32>"},
    {"half# f16vec#", "vec#<f16>"},
    {"bool# bvec# vec#b", "vec#<bool>"},
    {"mat# mat#f mat#x# float#x#", "mat#x#<f32>"},
    {"half#x#", "mat#x#<f16>"},
    {"SamplerState", "sampler"},
    {"SamplerComparisonState samplerShadow", "sampler_comparison"},
    {"texture#D Texture#D", "texture_#d<f32>"},
    {"texture2DArray Texture2DArray", "texture_2d_array<f32>"},
    {"textureCube TextureCube", "texture_cube<f32>"},
    {"image#D RWTexture#D", "texture_storage_#d<rgba8unorm, write>"},
};

#define ROLE(name) WGSL_ROLE_##name
#define CALLED(name) "WGSL calls it '" name "'"
#define INPUT(name) "declare a parameter with @builtin(" name ")"
#define OUTPUT(name) "return a value with @builtin(" name ")"
#define WGPU "it is " WGSL_OF_WGPU
#define OLD(now) "it is from an old draft of WGSL; write " now

/* The first row that fits is taken. */
static const struct {
    unsigned roles;
    const char *names, *hint;
} habits[] = {
    /* The syntax of GLSL, HLSL and Rust. */
    {ROLE(SYNTAX), "?",
     "for 'condition ? a : b' write select(b, a, condition), which evaluates both"},
    {ROLE(SYNTAX), "#define", "write a 'const', an 'override' or a function"},
    {ROLE(SYNTAX), "#import #define_import_path",
     "it belongs to naga_oil, which Bevy runs before wgpu; it is an extension outside the WGSL "
     "standard"},
    {ROLE(SYNTAX), "import", "WGSL has no modules; imports belong to a preprocessor such as WESL"},
    {ROLE(SYNTAX), "#include", "join the sources before they are compiled"},
    {ROLE(SYNTAX), "#if*", "write an 'if' on a 'const' or an 'override'"},
    {ROLE(SYNTAX), "#version #extension", "this looks like GLSL"},
    {ROLE(SYNTAX), "do", "write 'loop { ... continuing { break if !condition; } }'"},
    {ROLE(SYNTAX), "mod", "write x - y * floor(x / y), or x % y to keep the sign of x"},
    {ROLE(SYNTAX), "layout register",
     "write attributes, as in '@group(0) @binding(0)' or '@location(0)'"},
    {ROLE(SYNTAX), "uniform cbuffer", "write '@group(0) @binding(0) var<uniform> name: Type;'"},
    {ROLE(SYNTAX), "shared groupshared", "write 'var<workgroup>'"},
    {ROLE(SYNTAX), "static", "write 'const' or 'var<private>'"},
    {ROLE(SYNTAX), "in out inout attribute varying",
     "a stage's inputs are parameters with @location and its outputs are returned; another "
     "function takes a 'ptr<function, T>' to write to"},
    {ROLE(SYNTAX), "precision highp mediump lowp",
     "WGSL has no precision qualifiers; the types are f32 and f16"},
    {ROLE(SYNTAX), "function func fun def", CALLED("fn")},
    {ROLE(SYNTAX), "typedef using", "write 'alias Name = Type;'"},
    {ROLE(SYNTAX), "mut", "'var' declares what can change"},
    {ROLE(SYNTAX), "as", "a conversion is a call, as in f32(x)"},
    {ROLE(TYPE), "void", "a function that returns nothing has no '->'"},
    {ROLE(TYPE), "double dvec# double# dmat*", "WGSL has no 64-bit floats; write f32"},
    {ROLE(TYPE), "sampler#D sampler2DArray sampler2DShadow samplerCube",
     "a texture and its sampler are two variables, as of 'texture_2d<f32>' and 'sampler'"},
    {ROLE(TYPE), "StructuredBuffer RWStructuredBuffer",
     "write 'var<storage, read_write> name: array<T>'"},

    /* GLSL's built-in variables. */
    {ROLE(VALUE), "gl_Position", OUTPUT("position")},
    {ROLE(VALUE), "gl_FragDepth", OUTPUT("frag_depth")},
    {ROLE(VALUE), "gl_ClipDistance", OUTPUT("clip_distances")},
    {ROLE(VALUE), "gl_FragColor gl_FragData", "return a value with @location(0)"},
    {ROLE(VALUE), "gl_FragCoord", INPUT("position")},
    {ROLE(VALUE), "gl_FrontFacing", INPUT("front_facing")},
    {ROLE(VALUE), "gl_VertexID gl_VertexIndex", INPUT("vertex_index")},
    {ROLE(VALUE), "gl_InstanceID gl_InstanceIndex", INPUT("instance_index")},
    {ROLE(VALUE), "gl_PrimitiveID", INPUT("primitive_index")},
    {ROLE(VALUE), "gl_SampleID", INPUT("sample_index")},
    {ROLE(VALUE), "gl_GlobalInvocationID", INPUT("global_invocation_id")},
    {ROLE(VALUE), "gl_LocalInvocationID", INPUT("local_invocation_id")},
    {ROLE(VALUE), "gl_LocalInvocationIndex", INPUT("local_invocation_index")},
    {ROLE(VALUE), "gl_WorkGroupID", INPUT("workgroup_id")},
    {ROLE(VALUE), "gl_NumWorkGroups", INPUT("num_workgroups")},
    {ROLE(VALUE), "gl_PointSize gl_PointCoord", "in WGSL a point is always one pixel"},
    {ROLE(VALUE), "gl_*", "a built-in value is an entry point's parameter or result with @builtin"},
    {ROLE(BUILTIN_VALUE), "frag_coord SV_Position", CALLED("position")},

    /* The functions of GLSL and HLSL. */
    {ROLE(FUNCTION), "texture texture#D textureCube tex#D texCUBE textureOffset textureProj",
     "write textureSample(t, s, coords), with a texture and a sampler"},
    {ROLE(FUNCTION), "textureLod texture2DLod tex2Dlod", CALLED("textureSampleLevel")},
    {ROLE(FUNCTION), "textureGrad tex2Dgrad", CALLED("textureSampleGrad")},
    {ROLE(FUNCTION), "texelFetch imageLoad", CALLED("textureLoad")},
    {ROLE(FUNCTION), "imageStore", CALLED("textureStore")},
    {ROLE(FUNCTION), "textureSize imageSize", CALLED("textureDimensions")},
    {ROLE(FUNCTION), "textureQueryLevels", CALLED("textureNumLevels")},
    {ROLE(FUNCTION), "lerp", CALLED("mix")},
    {ROLE(FUNCTION), "frac", CALLED("fract")},
    {ROLE(FUNCTION), "mad", CALLED("fma")},
    {ROLE(FUNCTION), "inversesqrt rsqrt", CALLED("inverseSqrt")},
    {ROLE(FUNCTION), "roundEven", CALLED("round")},
    {ROLE(FUNCTION), "dFdx ddx", CALLED("dpdx")},
    {ROLE(FUNCTION), "dFdy ddy", CALLED("dpdy")},
    {ROLE(FUNCTION), "dFdxFine ddx_fine", CALLED("dpdxFine")},
    {ROLE(FUNCTION), "dFdyFine ddy_fine", CALLED("dpdyFine")},
    {ROLE(FUNCTION), "dFdxCoarse ddx_coarse", CALLED("dpdxCoarse")},
    {ROLE(FUNCTION), "dFdyCoarse ddy_coarse", CALLED("dpdyCoarse")},
    {ROLE(FUNCTION), "bitCount countbits", CALLED("countOneBits")},
    {ROLE(FUNCTION), "findMSB firstbithigh", CALLED("firstLeadingBit")},
    {ROLE(FUNCTION), "findLSB firstbitlow", CALLED("firstTrailingBit")},
    {ROLE(FUNCTION), "bitfieldReverse", CALLED("reverseBits")},
    {ROLE(FUNCTION), "bitfieldExtract", CALLED("extractBits")},
    {ROLE(FUNCTION), "bitfieldInsert", CALLED("insertBits")},
    {ROLE(FUNCTION), "floatBitsToUint asuint", CALLED("bitcast<u32>")},
    {ROLE(FUNCTION), "floatBitsToInt asint", CALLED("bitcast<i32>")},
    {ROLE(FUNCTION), "uintBitsToFloat intBitsToFloat asfloat", CALLED("bitcast<f32>")},
    {ROLE(FUNCTION), "packHalf2x16", CALLED("pack2x16float")},
    {ROLE(FUNCTION), "unpackHalf2x16", CALLED("unpack2x16float")},
    {ROLE(FUNCTION), "packUnorm4x8", CALLED("pack4x8unorm")},
    {ROLE(FUNCTION), "unpackUnorm4x8", CALLED("unpack4x8unorm")},
    {ROLE(FUNCTION), "packSnorm4x8", CALLED("pack4x8snorm")},
    {ROLE(FUNCTION), "unpackSnorm4x8", CALLED("unpack4x8snorm")},
    {ROLE(FUNCTION), "barrier memoryBarrierShared GroupMemoryBarrier*", CALLED("workgroupBarrier")},
    {ROLE(FUNCTION), "memoryBarrier memoryBarrierBuffer DeviceMemoryBarrier*",
     CALLED("storageBarrier")},
    {ROLE(FUNCTION), "atomicCompSwap InterlockedCompareExchange",
     CALLED("atomicCompareExchangeWeak")},
    {ROLE(FUNCTION), "Interlocked*", "write atomicAdd(&a, value) or its like, on an 'atomic<u32>'"},
    {ROLE(FUNCTION), "atan", "with two arguments " CALLED("atan2")},
    {ROLE(FUNCTION), "modf frexp", "it returns both parts in a structure"},
    {ROLE(FUNCTION), "mul", "'*' multiplies matrices and vectors"},
    {ROLE(FUNCTION), "fmod", "write x % y"},
    {ROLE(FUNCTION), "clip", "write 'if x < 0 { discard; }'"},
    {ROLE(FUNCTION), "lessThan* greaterThan* equal notEqual not",
     "operators such as '<', '==' and '!' take vectors too"},
    {ROLE(FUNCTION), "inverse outerProduct matrixCompMult isnan isinf isNan isInf log10 sincos rcp",
     "WGSL has no such builtin; write a function for it"},

    /* Old drafts of WGSL. */
    {ROLE(SYNTAX), "type", OLD("'alias' to name a type")},
    {ROLE(SYNTAX), "fallthrough", OLD("several selectors, as in 'case 1, 2'")},
    {ROLE(ATTRIBUTE), "stage", OLD("@vertex, @fragment or @compute")},
    {ROLE(ATTRIBUTE), "block", OLD("the structure without it")},
    {ROLE(ATTRIBUTE), "stride", OLD("@size on a member of the array's element")},
    {ROLE(ATTRIBUTE), "numthreads local_size* workgroup", CALLED("workgroup_size")},
    {ROLE(ATTRIBUTE), "flat", "write @interpolate(flat)"},
    {ROLE(FUNCTION), "ignore", OLD("'_ = value;'")},
    {ROLE(SPACE), "in out", OLD("an entry point's parameter or result")},
    {ROLE(SPACE), "storage_buffer buffer", CALLED("storage")},

    /* wgpu's extensions, as naga's front end names them. */
    {ROLE(SPACE), "push_constant", "it is " WGSL_OF_WGPU ", which calls it 'immediate'"},
    {ROLE(SPACE), "task_payload ray_payload incoming_ray_payload", WGPU},
    {ROLE(TYPE), "binding_array coop_mat*", WGPU},
    {ROLE(TYPE), "i64 u64 f64", "a 64-bit type is " WGSL_OF_WGPU},
    {ROLE(TYPE), "i16 u16", WGPU},
    {ROLE(TYPE), "ray_query acceleration_structure RayDesc RayIntersection",
     "ray queries are " WGSL_OF_WGPU},
    {ROLE(FUNCTION) | ROLE(VALUE),
     "rayQuery* RAY_FLAG_* RAY_QUERY_* getCommittedHitVertexPositions "
     "getCandidateHitVertexPositions",
     "ray queries are " WGSL_OF_WGPU},
    {ROLE(FUNCTION), "textureAtomic* traceRay coopLoad* coopStore* coopMultiplyAdd subgroupBarrier",
     WGPU},
    {ROLE(ACCESS), "atomic", WGPU},
    {ROLE(FORMAT), "r64uint", WGPU},
    {ROLE(ATTRIBUTE),
     "early_depth_test mesh task payload per_primitive ray_generation any_hit closest_hit miss "
     "incoming_payload",
     WGPU},
    {ROLE(BUILTIN_VALUE),
     "view_index draw_index barycentric* cull_primitive point_index line_indices triangle_indices "
     "mesh_task_size vertex_count vertices primitive_count primitives ray_* world_ray_* "
     "object_ray_* hit_kind",
     WGPU},
    {ROLE(INTERPOLATION), "per_vertex", WGPU},
    {ROLE(EXTENSION), "wgpu_* draw_index", WGPU},

    /* WGSL's own names, in the wrong place. */
    {ROLE(LANGUAGE_EXTENSION),
     "f16 clip_distances dual_source_blending primitive_index subgroups subgroup_size_control",
     "it takes 'enable'"},
};

enum { MOST_DIGITS = 2, MOST_CHOICES = 4096, MOST_EDITS = 3 };

/* Whether the name is one of the row's. Fills `digits` with what each `#` stands for. */
static bool is_among(const char *names, const char *name, char digits[MOST_DIGITS])
{
    while (*names) {
        const char *at = name;
        unsigned count = 0;

        for (; *at && *names != ' '; at++, names++) {
            if (*names == '#' && *at >= '2' && *at <= '4')
                digits[count++] = digits[MOST_DIGITS - 1] = *at;
            else if (*names != *at)
                break;
        }
        if (*names == '*' || (!*at && (!*names || *names == ' ')))
            return true;
        names += strcspn(names, " ");
        names += *names == ' ';
    }
    return false;
}

const char *wgsl_type_spelling(struct job *job, const char *name)
{
    char digits[MOST_DIGITS] = {0};

    for (size_t i = 0; i < COUNT_OF(types); i++) {
        if (!is_among(types[i].names, name, digits))
            continue;
        char *spelling = job_format(job, "%s", types[i].spelling), *digit = digits;
        for (char *at = spelling; (at = strchr(at, '#'));)
            *at = *digit++;
        return spelling;
    }
    return NULL;
}

const char *wgsl_habit_hint(struct job *job, const char *name, unsigned roles)
{
    char digits[MOST_DIGITS];

    for (size_t i = 0; i < COUNT_OF(habits); i++) {
        if (habits[i].roles & roles && is_among(habits[i].names, name, digits))
            return job_format(job, "; %s", habits[i].hint);
    }
    const char *spelling = roles & ROLE(TYPE) ? wgsl_type_spelling(job, name) : NULL;
    return spelling ? job_format(job, "; " CALLED("%s"), spelling) : "";
}

/* --- Near names --- */

void wgsl_add_choices(struct job *job, struct wgsl_choices *choices, enum wgsl_word first,
                      enum wgsl_word last)
{
    for (enum wgsl_word word = first; word <= last; word++)
        VECTOR_PUSH(job, choices, wgsl_word_text(word));
}

void wgsl_add_choice(struct job *job, struct wgsl_choices *choices, const char *name,
                     const char *typed)
{
    size_t length = strlen(name), typed_length = 0;

    while (typed_length <= length + MOST_EDITS && typed[typed_length])
        typed_length++;
    if (choices->count < MOST_CHOICES && length <= typed_length + MOST_EDITS &&
        typed_length <= length + MOST_EDITS)
        VECTOR_PUSH(job, choices, name);
}

static struct names names_of(const struct wgsl_choices *choices)
{
    return (struct names){choices->items, choices->count, sizeof *choices->items};
}

static const char *suggest(struct job *job, const char *nearest)
{
    return nearest ? job_format(job, "; did you mean '%s'?", nearest) : "";
}

const char *wgsl_name_hint(struct job *job, const char *name, unsigned roles,
                           const struct wgsl_choices *choices)
{
    const char *hint = wgsl_habit_hint(job, name, roles);
    return *hint ? hint : suggest(job, names_misspelt(names_of(choices), name));
}

void wgsl_report_choices(struct wgsl_reporter *reporter, enum wgsl_severity severity,
                         struct wgsl_span span, const char *name, unsigned roles,
                         const struct wgsl_choices *choices, const char *message)
{
    const char *hint = wgsl_name_hint(reporter->job, name, roles, choices);

    if (!*hint)
        hint = suggest(reporter->job, names_nearest(names_of(choices), name));
    wgsl_report(reporter, severity, span, "%s%s", message, hint);
    if (*hint)
        return;
    wgsl_remark(reporter, "the choices are:");
    VECTOR_FOR_EACH(const char *, choice, choices)
        wgsl_remark(reporter, "    %s", *choice);
}
