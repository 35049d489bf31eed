/* Runs llama.cpp's Vulkan kernels without a model: small ggml graphs go through
 * the Vulkan backend and the CPU backend, and the results are compared.
 *
 * --matmul adds the matrix-matrix kernels, which need over 100 s on lavapipe.
 */
#include <ggml-alloc.h>
#include <ggml-backend.h>
#include <ggml-cpu.h>
#include <ggml-vulkan.h>
#include <ggml.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { K = 256, ROWS = 32, MAX_OUT = K * ROWS };
enum op { MATVEC, MATMUL, NEG, ABS, CLAMP, SILU, GELU, SOFTMAX, RMSNORM };

static void fill(struct ggml_tensor *t, unsigned seed)
{
    int64_t n = ggml_nelements(t);
    float *values = malloc(n * sizeof *values);
    void *packed = malloc(ggml_nbytes(t));
    for (int64_t i = 0; i < n; i++) {
        seed = seed * 1664525u + 1013904223u;
        values[i] = (seed >> 8) / 8388608.0f - 1.0f;
    }
    ggml_quantize_chunk(t->type, values, packed, 0, n / K, K, NULL);
    ggml_backend_tensor_set(t, packed, 0, ggml_nbytes(t));
    free(values);
    free(packed);
}

static int run(ggml_backend_t backend, enum op op, enum ggml_type type, float *out)
{
    struct ggml_context *ctx = ggml_init((struct ggml_init_params){1 << 20, NULL, true});
    struct ggml_tensor *a = ggml_new_tensor_2d(ctx, type, K, ROWS);
    struct ggml_tensor *b = ggml_new_tensor_2d(ctx, GGML_TYPE_F32, K, op == MATMUL ? 16 : 1);
    struct ggml_tensor *r;
    switch (op) {
    case NEG:
        r = ggml_neg(ctx, a);
        break;
    case ABS:
        r = ggml_abs(ctx, a);
        break;
    case CLAMP:
        r = ggml_clamp(ctx, a, -0.5f, 0.5f);
        break;
    case SILU:
        r = ggml_silu(ctx, a);
        break;
    case GELU:
        r = ggml_gelu(ctx, a);
        break;
    case SOFTMAX:
        r = ggml_soft_max(ctx, a);
        break;
    case RMSNORM:
        r = ggml_rms_norm(ctx, a, 1e-5f);
        break;
    default:
        r = ggml_mul_mat(ctx, a, b);
        break;
    }
    struct ggml_cgraph *graph = ggml_new_graph(ctx);
    ggml_build_forward_expand(graph, r);
    ggml_backend_buffer_t buffer = ggml_backend_alloc_ctx_tensors(ctx, backend);
    fill(a, 1);
    fill(b, 2);
    ggml_backend_graph_compute(backend, graph);
    int n = (int)ggml_nelements(r);
    ggml_backend_tensor_get(r, out, 0, n * sizeof *out);
    ggml_backend_buffer_free(buffer);
    ggml_free(ctx);
    return n;
}

static int check(ggml_backend_t vk, ggml_backend_t cpu, enum op op, enum ggml_type type)
{
    static const char *const names[] = {"matvec", "matmul", "neg",     "abs",    "clamp",
                                        "silu",   "gelu",   "softmax", "rmsnorm"};
    static float want[MAX_OUT], got[MAX_OUT];
    int n = run(cpu, op, type, want);
    run(vk, op, type, got);
    double error = 0, energy = 0;
    for (int i = 0; i < n; i++) {
        error += pow(got[i] - want[i], 2);
        energy += pow(want[i], 2);
    }
    unsigned hash = 2166136261u;
    for (size_t i = 0; i < n * sizeof *got; i++)
        hash = (hash ^ ((unsigned char *)got)[i]) * 16777619u;
    int ok = error <= 1e-3 * energy;
    printf("%s %s %s %08x\n", ok ? "ok  " : "FAIL", names[op], ggml_type_name(type), hash);
    fflush(stdout);
    return ok;
}

int main(int argc, char **argv)
{
    enum op last = argc > 1 && !strcmp(argv[1], "--matmul") ? MATMUL : MATVEC;
    static const enum ggml_type types[] = {GGML_TYPE_F32,  GGML_TYPE_F16,  GGML_TYPE_Q4_0,
                                           GGML_TYPE_Q8_0, GGML_TYPE_Q4_K, GGML_TYPE_Q6_K};
    if (ggml_backend_vk_get_device_count() < 1)
        return 2;
    ggml_backend_t vk = ggml_backend_vk_init(0), cpu = ggml_backend_cpu_init();
    ggml_backend_cpu_set_n_threads(cpu, 1);
    int total = 0, passed = 0;
    for (size_t t = 0; t < sizeof types / sizeof *types; t++)
        for (enum op op = MATVEC; op <= last; op++, total++)
            passed += check(vk, cpu, op, types[t]);
    for (enum op op = NEG; op <= RMSNORM; op++, total++)
        passed += check(vk, cpu, op, GGML_TYPE_F32);
    printf("%d passed, %d failed\n", passed, total - passed);
    ggml_backend_free(vk);
    ggml_backend_free(cpu);
    return passed != total;
}
