#include "numeric/instruction_set.h"

#include <stdlib.h>
#include <string.h>

#define WIDEST_VECTOR 64 /* bytes */

#if defined(__x86_64__)
#define BASELINE_NAME "SSE2"
#elif defined(__aarch64__)
#define BASELINE_NAME "NEON"
#elif defined(__wasm_simd128__)
#define BASELINE_NAME "WebAssembly SIMD"
#else
#define BASELINE_NAME "portable"
#endif

bool instructions_available(instruction_set set) {
#ifdef X86_KERNELS
    if (set == INSTRUCTIONS_AVX2)
        return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
    if (set == INSTRUCTIONS_AVX512)
        return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq");
#endif
    return set == INSTRUCTIONS_BEST || set == INSTRUCTIONS_BASELINE;
}

static instruction_set resolved(instruction_set set) {
    if (set != INSTRUCTIONS_BEST)
        return set;
    return instructions_available(INSTRUCTIONS_AVX512) ? INSTRUCTIONS_AVX512
           : instructions_available(INSTRUCTIONS_AVX2) ? INSTRUCTIONS_AVX2
                                                       : INSTRUCTIONS_BASELINE;
}

const char *instructions_name(instruction_set set) {
    static const char *const names[INSTRUCTIONS_COUNT] = {
        [INSTRUCTIONS_BASELINE] = BASELINE_NAME, [INSTRUCTIONS_AVX2] = "AVX2", [INSTRUCTIONS_AVX512] = "AVX-512"};
    return names[resolved(set)];
}

pnd_status instructions_resolve(instruction_set *set, pnd_error *error) {
    *set = resolved(*set);
    return instructions_available(*set) ? PND_OK
                                        : FAIL(error, PND_UNSUPPORTED, "this CPU lacks %s", instructions_name(*set));
}

void *vector_memory(size_t bytes) {
    bytes += WIDEST_VECTOR - bytes % WIDEST_VECTOR;
#ifdef _WIN32
    /* Windows has no aligned block that free() takes. There, wide vectors are moved unaligned: see flags.cmake. */
    void *memory = malloc(bytes);
#else
    void *memory = aligned_alloc(WIDEST_VECTOR, bytes);
#endif
    return memory ? memset(memory, 0, bytes) : NULL;
}
