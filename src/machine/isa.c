#include "machine/isa.h"

#include "base/ascii.h"

#include <stdatomic.h>
#include <stdlib.h>

#ifdef __x86_64__
#include <cpuid.h>
#endif

static rt_isa widest_isa(void)
{
#if defined(__x86_64__)
    /* The built-in also asks whether the system saves the registers. Clang's does not know F16C. */
    __builtin_cpu_init();
    unsigned a, b, c, d;
    bool f16c = __get_cpuid(1, &a, &b, &c, &d) && (c & bit_F16C);
    if (!f16c || !__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma"))
        return RT_ISA_PORTABLE;
    bool avx512 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
                  __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl");
    return avx512 ? RT_ISA_AVX512 : RT_ISA_AVX2;
#elif defined(__aarch64__)
    return RT_ISA_NEON;
#else
    return RT_ISA_PORTABLE;
#endif
}

static rt_isa capped_isa(void)
{
    rt_isa isa = widest_isa(), cap;
    rt_error error;
    const char *name = getenv("REDTUNE_ISA");
    if (!name || !*name)
        return isa;
    if (!rt_isa_parse(name, &cap, &error))
        return RT_ISA_PORTABLE;
    if (rt_isa_allows(isa, cap))
        return cap;
    return isa != RT_ISA_NEON && rt_isa_allows(cap, isa) ? isa : RT_ISA_PORTABLE;
}

rt_isa rt_machine_isa(void)
{
    static _Atomic rt_isa known = RT_ISA_COUNT;
    rt_isa isa = atomic_load_explicit(&known, memory_order_relaxed);
    if (isa == RT_ISA_COUNT) {
        isa = capped_isa();
        atomic_store_explicit(&known, isa, memory_order_relaxed);
    }
    return isa;
}

bool rt_isa_parse(const char *text, rt_isa *isa, rt_error *error)
{
    for (int i = 0; i < RT_ISA_COUNT; i++) {
        if (rt_ascii_same(text, rt_isa_name((rt_isa)i))) {
            *isa = (rt_isa)i;
            return true;
        }
    }
    rt_error_set(error, RT_ERROR_INVALID, "unknown ISA '%.64s'; choose from", text);
    for (int i = 0; i < RT_ISA_COUNT; i++)
        rt_error_append(error, "%s %s", i ? "," : "", rt_isa_name((rt_isa)i));
    return false;
}
