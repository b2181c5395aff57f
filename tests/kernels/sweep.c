/* sweep ISA CALLS [SEED]: checks that many random calls of every op on each variant of the ISA, and
 * prints the worst errors. It does not ask whether the CPU has the ISA. */
#include "cases.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(int argc, char **argv)
{
    if (argc < 3)
        return 2;
    uint64_t calls = strtoull(argv[2], NULL, 10),
             first = argc > 3 ? strtoull(argv[3], NULL, 10) : 0;
    unsigned long passed = 0, failed = 0;
    for (const rt_variant *const *variant = rt_variants; *variant; variant++) {
        if (strcmp(rt_isa_name((*variant)->isa), argv[1]) != 0)
            continue;
        printf("%s:", (*variant)->name);
        for (rt_op op = 0; op < RT_OP_COUNT; op++) {
            if (!rt_variant_offers(*variant, &(rt_problem){.op = op}))
                continue;
            double worst = 0;
            rt_error failure;
            for (uint64_t seed = first; seed < first + calls; seed++) {
                if (check_random_call(*variant, op, seed, &worst, &failure))
                    passed++;
                else if (failed++ < 20)
                    printf("\nFAIL %s\n", failure.message);
            }
            printf(" %s %.2f", rt_ops[op].name, worst);
        }
        printf("\n");
    }
    printf("%lu calls right, %lu wrong\n", passed, failed);
    return failed || !passed;
}
