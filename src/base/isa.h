/* The instruction sets that kernels are built for. Within one architecture, later is wider. */
#ifndef RT_BASE_ISA_H
#define RT_BASE_ISA_H

typedef enum { RT_ISA_PORTABLE, RT_ISA_NEON, RT_ISA_AVX2, RT_ISA_AVX512, RT_ISA_COUNT } rt_isa;

static inline const char *rt_isa_name(rt_isa isa)
{
    static const char *const names[RT_ISA_COUNT] = {"portable", "neon", "avx2", "avx512"};
    return names[isa];
}

#endif
