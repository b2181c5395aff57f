/* What the two ways of taking in results share: the tally, and the answer made of it. */
#ifndef RT_SERVER_ROUTES_INTAKE_H
#define RT_SERVER_ROUTES_INTAKE_H

#include "server/exchange.h"

enum { RT_MAX_INTAKE_MACHINES = 1000 };

/* All zeros is ready to use. */
typedef struct {
    int64_t effects[RT_RESULT_EFFECT_COUNT], trials;
    char fingerprints[RT_MAX_INTAKE_MACHINES][RT_FINGERPRINT_SIZE];
    size_t machine_count;
} rt_intake;

/* Stores the machine. hardware may be NULL. Returns its fingerprint, or NULL past the limit. */
const char *rt_intake_machine(rt_intake *intake, rt_db *db, const rt_validators *validators,
                              const char *hardware, rt_error *error);

bool rt_intake_result(rt_intake *intake, rt_db *db, rt_result_record *result, rt_error *error);

/* Answers, and commits. */
void rt_intake_conclude(const rt_intake *intake, rt_exchange *x);

#endif
