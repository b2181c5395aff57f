/* The instruction sets that this CPU and its operating system can run. Needs no hwloc. */
#ifndef RT_MACHINE_ISA_H
#define RT_MACHINE_ISA_H

#include "base/error.h"
#include "base/isa.h"

/* The widest ISA here, capped by $REDTUNE_ISA as it was at the first call. A cap that names no ISA
 * of this architecture leaves only portable code. */
rt_isa rt_machine_isa(void);

/* Whether a machine whose widest ISA is `best` runs code built for `isa`. */
static inline bool rt_isa_allows(rt_isa best, rt_isa isa)
{
    return isa == RT_ISA_NEON ? best == RT_ISA_NEON : isa <= best;
}

/* Ignores letter case. */
bool rt_isa_parse(const char *text, rt_isa *isa, rt_error *error);

#endif
