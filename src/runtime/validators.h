/* Validators: all that a result depends on, as key/value rows. One set of them is one machine.
 *
 * Keys are upper case. Values hold no comma, semicolon, quote or control character and cannot start
 * a spreadsheet formula, so they are written to CSV as they are. Neither the order of the rows nor
 * the letter case of a value matters. The results file's FORMAT, CONDITIONS and PLUGIN_ rows are
 * not members.
 */
#ifndef RT_RUNTIME_VALIDATORS_H
#define RT_RUNTIME_VALIDATORS_H

#include "machine/machine.h"
#include "runtime/defaults.h"

enum {
    RT_MAX_VALIDATORS = 32,
    RT_VALIDATOR_KEY_SIZE = 64,
    RT_VALIDATOR_VALUE_SIZE = 192,
    RT_FINGERPRINT_SIZE = 18,
};

typedef struct {
    char key[RT_VALIDATOR_KEY_SIZE], value[RT_VALIDATOR_VALUE_SIZE];
} rt_validator;

/* All zeros is the empty set. */
typedef struct {
    size_t count;
    rt_validator rows[RT_MAX_VALIDATORS]; /* sorted by key */
} rt_validators;

/* CACHES, CPU_ID, CPU_MODEL, ISA, KERNELS, TOPOLOGY and USABLE_CPUS. */
void rt_validators_of(const rt_machine *machine, rt_validators *validators);
const rt_validators *rt_local_validators(void);

/* Makes the value safe as described above. Fails on a bad key, a value that is empty or too long, a
 * full set, or a key that already has another value. */
bool rt_validators_add(rt_validators *validators, const char *key, const char *value,
                       rt_error *error);

/* NULL if absent. */
const char *rt_validators_get(const rt_validators *validators, const char *key);

/* 'm' and 16 hex digits, which no spreadsheet takes for a number. Databases keep it, so it must
 * never change. Returns text. */
const char *rt_validators_fingerprint(const rt_validators *validators,
                                      char text[RT_FINGERPRINT_SIZE]);

/* A value is NULL where that side lacks the key. */
typedef struct {
    const char *key, *stored, *current;
} rt_validator_difference;

/* Returns how many keys differ, and describes them unless differences is NULL. */
size_t rt_validators_diff(const rt_validators *stored, const rt_validators *current,
                          rt_validator_difference differences[2 * RT_MAX_VALIDATORS]);

/* Fails with RT_ERROR_CONFLICT, naming each validator that differs and both its values. */
bool rt_validators_match(const rt_validators *stored, const rt_validators *current,
                         rt_error *error);

/* What the machine's defaults depend on. A missing row counts as a modest one-CPU machine's. */
rt_resources rt_validators_resources(const rt_validators *validators);

#endif
