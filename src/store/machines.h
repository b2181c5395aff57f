/* Machines, named by the fingerprints of their validators. */
#ifndef RT_STORE_MACHINES_H
#define RT_STORE_MACHINES_H

#include "runtime/validators.h"
#include "store/records.h"

/* Adds it if it is new. hardware is JSON or NULL; the first that a machine is given stays. */
void rt_machine_add(rt_db *db, const rt_validators *validators, const char *hardware,
                    char fingerprint[RT_FINGERPRINT_SIZE]);

/* False if there is no such machine. */
bool rt_machine_get(rt_db *db, const char *fingerprint, rt_validators *validators);

/* NULL if unknown. Lasts until the next call. */
const char *rt_machine_hardware(rt_db *db, const char *fingerprint);

/* All but one, which may be "", in the order of their fingerprints. */
int64_t rt_machines_count(rt_db *db, const char *except);
rt_cursor rt_machines_list(rt_db *db, const char *except, rt_page page);
bool rt_machines_next(rt_cursor *rows, char fingerprint[RT_FINGERPRINT_SIZE]);

/* The next fingerprint in their order; the first after "". */
bool rt_machine_after(rt_db *db, const char *previous, char fingerprint[RT_FINGERPRINT_SIZE]);

typedef struct {
    char level[RT_WORD_SIZE];
    int threads;
    int64_t bytes;
    double gbps;
} rt_bandwidth_record;

/* The first figure for a level and thread count stays. */
void rt_bandwidth_add(rt_db *db, const char *machine, const rt_bandwidth_record *record);
rt_cursor rt_bandwidth_list(rt_db *db, const char *machine);
bool rt_bandwidth_next(rt_cursor *rows, rt_bandwidth_record *record);

#endif
