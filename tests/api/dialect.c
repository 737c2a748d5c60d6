/* The kernel dialect against plain C: ENTRY and its bindings, large parameters, reductions, and
 * exact arithmetic. The kernels are in kernels/, beside this file.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <math.h>

#include "kernels/params/plane.h"
#include "libavutil/intfloat.h"
#include "libavutil/mem.h"
#include "kernel_fixture.h"
#include "tests/gpu/api/kernels/params/dialect.h"

#define SEED 1

extern const AVGPUKernel ff_gpu_kernel_test_bindings, ff_gpu_kernel_test_spill,
    ff_gpu_kernel_test_reductions, ff_gpu_kernel_test_exact;

static AVGPUContext *gpu;
static AVLFG rng;

/* The bindings of test_bindings.kernel. */
enum {
    SUM,
    A,
    B,
    BY_QUADS,
    C,
    D,
    COPY,
    E,
    BY_PAIRS,
    F,
    G,
    BY_WORDS,
    NB_BINDINGS
};

#define BINDING_GROUPS 3
#define BINDING_WORDS  (4 * TEST_INVOCATIONS * BINDING_GROUPS)
#define ALIGNED_WORDS  (AV_GPU_BINDING_ALIGNMENT / 4)
/* Binding n begins n alignments into its buffer, and has words after it too. */
#define BUFFER_WORDS (BINDING_WORDS + NB_BINDINGS * ALIGNED_WORDS)

static void run_bindings_in_c(const BindingsParams *params, uint32_t *const *buffers)
{
    uint32_t *words[NB_BINDINGS];
    const int *w = params->weights;

    for (ptrdiff_t n = 0; n < NB_BINDINGS; n++)
        words[n] = buffers[n] + n * ALIGNED_WORDS;
    for (int i = 0; i < BINDING_WORDS; i++) {
        const uint32_t sum = words[A][i] * w[0] + words[B][i] * w[5] + words[C][i] * w[10] +
                             words[D][i] * w[15] + words[E][i] * w[20] + words[F][i] * w[25] +
                             words[G][i] * w[31];

        words[SUM][i]      = sum;
        words[COPY][i]     = words[G][i];
        words[BY_QUADS][i] = 3 * words[BY_QUADS][i] + sum;
        words[BY_PAIRS][i] = 5 * words[BY_PAIRS][i] + sum;
        words[BY_WORDS][i] = 7 * words[BY_WORDS][i] + sum;
    }
}

static void test_declarations(void)
{
    const uint8_t r = AV_GPU_READ, w = AV_GPU_WRITE, both = AV_GPU_READ | AV_GPU_WRITE;
    const uint8_t access[NB_BINDINGS] = { w, r, r, both, r, r, w, r, both, r, r, both };

    CHECK(ff_gpu_kernel_test_bindings.nb_bindings == NB_BINDINGS);
    CHECK(!memcmp(ff_gpu_kernel_test_bindings.access, access, sizeof(access)));
    CHECK(ff_gpu_kernel_test_bindings.params_size == AV_GPU_MAX_PARAMS);
    CHECK(ff_gpu_kernel_test_spill.nb_bindings == 1);
    CHECK(ff_gpu_kernel_test_spill.params_size == AV_GPU_MAX_PARAMS + 4);
}

/** Each run updates what the run before has left. */
static void test_bindings(void)
{
    AVGPUProgram *program = program_of(gpu, &ff_gpu_kernel_test_bindings, 0);
    AVGPUBinding bindings[NB_BINDINGS];
    uint32_t *want[NB_BINDINGS];

    test_declarations();
    for (size_t n = 0; n < NB_BINDINGS; n++) {
        want[n]            = random_words(&rng, BUFFER_WORDS);
        bindings[n]        = bind_words(gpu, want[n], BUFFER_WORDS);
        bindings[n].offset = n * AV_GPU_BINDING_ALIGNMENT;
        bindings[n].size   = sizeof(uint32_t[BINDING_WORDS]);
    }
    for (int run = 0; run < 3; run++) {
        BindingsParams params;

        for (size_t i = 0; i < FF_ARRAY_ELEMS(params.weights); i++)
            params.weights[i] = (int)av_lfg_get(&rng);
        CHECK(av_gpu_dispatch(program, bindings, NB_BINDINGS, &params, sizeof(params),
                              BINDING_GROUPS, 1) >= 0);
        run_bindings_in_c(&params, want);
    }
    for (int n = 0; n < NB_BINDINGS; n++) {
        uint32_t *got = read_words(gpu, bindings[n].buffer, BUFFER_WORDS);

        CHECK(!memcmp(got, want[n], sizeof(uint32_t[BUFFER_WORDS])));
        av_free(got);
        av_free(want[n]);
    }
    unbind(bindings, NB_BINDINGS);
}

/** More runs than a batch holds are started before any is waited for, each with its own values. */
static void test_spill(void)
{
    enum {
        RUNS  = 80,
        WORDS = sizeof(SpillParams) / 4
    };
    AVGPUProgram *program       = program_of(gpu, &ff_gpu_kernel_test_spill, 0);
    const uint32_t zeros[WORDS] = { 0 };
    AVGPUBinding results[RUNS];
    uint32_t *want[RUNS];

    for (int run = 0; run < RUNS; run++)
        results[run] = bind_words(gpu, zeros, WORDS);
    for (int run = 0; run < RUNS; run++) {
        SpillParams params;

        want[run]            = random_words(&rng, WORDS);
        want[run][WORDS - 1] = av_float2int((float)run + 0.5f);
        memcpy(&params, want[run], sizeof(params));
        CHECK(av_gpu_dispatch(program, &results[run], 1, &params, sizeof(params), 1, 1) >= 0);
    }
    for (int run = 0; run < RUNS; run++) {
        uint32_t *got = read_words(gpu, results[run].buffer, WORDS);

        CHECK(!memcmp(got, want[run], sizeof(SpillParams)));
        av_free(got);
        av_free(want[run]);
    }
    unbind(results, RUNS);
}

#define REDUCTION_GROUPS 9
#define GROUP_WORDS      (4 * REDUCTIONS_WIDTH * REDUCTIONS_HEIGHT)
#define REDUCTION_WORDS  (REDUCTION_GROUPS * GROUP_WORDS)

/** Check one of the four elements in every invocation of a workgroup, from its first word on. */
static void check_reduction(const uint32_t *src, const uint32_t *results, int first)
{
    uint32_t sum = 0;
    int32_t low = INT32_MAX, high = INT32_MIN;

    for (int i = first; i < first + GROUP_WORDS; i += 4) {
        sum += src[i];
        low  = FFMIN(low, (int32_t)src[i]);
        high = FFMAX(high, (int32_t)src[i]);
    }
    for (int i = first; i < first + GROUP_WORDS; i += 4) {
        CHECK(results[i] == sum);
        CHECK((int32_t)results[REDUCTION_WORDS + i] == low);
        CHECK((int32_t)results[2 * REDUCTION_WORDS + i] == high);
    }
}

static void test_reductions(void)
{
    enum {
        RESULT_WORDS = 3 * REDUCTION_WORDS
    };
    AVGPUProgram *program    = program_of(gpu, &ff_gpu_kernel_test_reductions, 0);
    const CountParams params = { .nb_quads = REDUCTION_WORDS / 4 };
    const uint32_t start[3]  = { UINT32_MAX, 5, 7 };
    uint32_t *src            = random_words(&rng, RESULT_WORDS);
    uint64_t total           = (uint64_t)start[1] << 32 | start[0];
    uint32_t word            = start[2];
    AVGPUBinding bindings[3];
    uint32_t *results, *totals;

    bindings[0] = bind_words(gpu, src, (size_t)REDUCTION_WORDS);
    bindings[1] = bind_words(gpu, src, RESULT_WORDS);
    bindings[2] = bind_words(gpu, start, 3);
    CHECK(av_gpu_dispatch(program, bindings, 3, &params, sizeof(params), REDUCTION_GROUPS, 1) >= 0);
    results = read_words(gpu, bindings[1].buffer, RESULT_WORDS);
    totals  = read_words(gpu, bindings[2].buffer, 3);

    for (int group = 0; group < REDUCTION_GROUPS; group++)
        for (int element = 0; element < 4; element++)
            check_reduction(src, results, group * GROUP_WORDS + element);
    for (int i = 0; i < REDUCTION_WORDS; i += 4) {
        total += src[i] & INT32_MAX;
        word += src[i + 1];
    }
    CHECK(((uint64_t)totals[1] << 32 | totals[0]) == total);
    CHECK(totals[2] == word);

    av_free(src);
    av_free(results);
    av_free(totals);
    unbind(bindings, 3);
}

#define SIGN_BIT    0x80000000u
#define QUIET_BIT   0x00400000u
#define INVALID_NAN 0xFFC00000u

/* Hosts differ in their NaNs, and kernels/exact.h promises those of x86. */
static uint32_t with_x86_nan(double result, uint32_t a, uint32_t b)
{
    if (isnan(av_int2float(a)))
        return a | QUIET_BIT;
    if (isnan(av_int2float(b)))
        return b | QUIET_BIT;
    if (isnan(result))
        return INVALID_NAN;
    return av_float2int((float)result);
}

/** Compare with the host. A double is so wide that rounding it to a float again changes nothing. */
static void check_exact(const uint32_t *a, const uint32_t *b, int count)
{
    AVGPUProgram *program    = program_of(gpu, &ff_gpu_kernel_test_exact, 0);
    const CountParams params = { .nb_quads = count / 4 };
    const int groups         = (params.nb_quads + TEST_INVOCATIONS - 1) / TEST_INVOCATIONS;
    AVGPUBinding bindings[4];
    uint32_t *quotients, *roots;

    for (int n = 0; n < 4; n++)
        bindings[n] = bind_words(gpu, n == 1 ? b : a, count);
    CHECK(av_gpu_dispatch(program, bindings, 4, &params, sizeof(params), groups, 1) >= 0);
    quotients = read_words(gpu, bindings[2].buffer, count);
    roots     = read_words(gpu, bindings[3].buffer, count);

    for (int i = 0; i < count; i++) {
        const double x = av_int2float(a[i]), y = av_int2float(b[i]);
        const uint32_t quotient = with_x86_nan(x / y, a[i], b[i]);
        const uint32_t root     = with_x86_nan(sqrt(x), a[i], a[i]);

        if (quotients[i] != quotient)
            fprintf(stderr, "%08x / %08x is %08x, not %08x\n", a[i], b[i], quotient, quotients[i]);
        if (roots[i] != root)
            fprintf(stderr, "The root of %08x is %08x, not %08x\n", a[i], root, roots[i]);
        CHECK(quotients[i] == quotient && roots[i] == root);
    }
    av_free(quotients);
    av_free(roots);
    unbind(bindings, 4);
}

/** Each with each, in both signs: zeros, denormals, the ends of the range, infinity and NaNs. */
static void test_exact_edges(void)
{
    static const uint32_t exponents[] = { 0, 1, 2, 24, 25, 126, 127, 128, 151, 253, 254, 255 };
    static const uint32_t mantissas[] = { 0, 1, 3, 0x3FFFFF, 0x400000, 0x7FFFFE, 0x7FFFFF };
    enum {
        VALUES = 2 * FF_ARRAY_ELEMS(exponents) * FF_ARRAY_ELEMS(mantissas),
        PAIRS  = VALUES * VALUES
    };
    static uint32_t values[VALUES], a[PAIRS], b[PAIRS];
    int count = 0;

    for (size_t e = 0; e < FF_ARRAY_ELEMS(exponents); e++) {
        for (size_t m = 0; m < FF_ARRAY_ELEMS(mantissas); m++) {
            values[count++] = exponents[e] << 23 | mantissas[m];
            values[count++] = exponents[e] << 23 | mantissas[m] | SIGN_BIT;
        }
    }
    for (int i = 0; i < PAIRS; i++) {
        a[i] = values[i / VALUES];
        b[i] = values[i % VALUES];
    }
    check_exact(a, b, PAIRS);
}

static void test_exact_random(void)
{
    const int count = 1 << 19;
    uint32_t *a     = random_words(&rng, count);
    uint32_t *b     = random_words(&rng, count);

    check_exact(a, b, count);

    /* Denormals of every length, by small whole numbers. Only a denormal quotient can be a tie. */
    for (int i = 0; i < count; i++) {
        a[i] >>= 6 + b[i] % 26;
        b[i] = av_float2int((float)(1 + (b[i] >> 27)));
    }
    check_exact(a, b, count);

    /* Quotients that lie as close to the middle between two floats as the divisor allows. */
    for (int i = 0; i < count; i++) {
        const double middle  = (1 << 23) + (av_lfg_get(&rng) >> 9) + 0.5;
        const double divisor = 1 + (av_lfg_get(&rng) >> 8);

        a[i] = av_float2int((float)(middle * divisor));
        b[i] = av_float2int((float)divisor);
    }
    check_exact(a, b, count);

    av_free(a);
    av_free(b);
}

int main(int argc, char **argv)
{
    static const Test tests[] = {
        { "bindings", test_bindings },         { "spill", test_spill },
        { "reductions", test_reductions },     { "exact-edges", test_exact_edges },
        { "exact-random", test_exact_random },
    };
    int status;

    av_lfg_init(&rng, SEED);
    gpu    = open_device();
    status = run_named_test(tests, FF_ARRAY_ELEMS(tests), argc, argv);
    av_gpu_unref(&gpu);
    return status;
}
