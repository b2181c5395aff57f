#include "runtime/validators.h"

#include "base/ascii.h"
#include "base/hash.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool make_key(const char *text, char key[RT_VALIDATOR_KEY_SIZE])
{
    size_t length = strlen(text);
    if (length >= RT_VALIDATOR_KEY_SIZE)
        return false;
    for (size_t i = 0; i <= length; i++)
        key[i] = rt_ascii_upper(text[i]);
    return *key >= 'A' && *key <= 'Z' &&
           strspn(key, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") == length;
}

/* Each run of unsafe bytes and spaces becomes one space. Bytes past ASCII count as unsafe, because
 * spreadsheets re-encode them. Doing it twice changes nothing. */
static bool make_value(const char *text, char value[RT_VALIDATOR_VALUE_SIZE])
{
    size_t used = 0;
    bool gap = false;
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        if (*at <= ' ' || *at > '~' || strchr(",;\"'", *at)) {
            gap = used > 0;
            continue;
        }
        if (used + gap + 1 >= RT_VALIDATOR_VALUE_SIZE)
            return false;
        if (gap)
            value[used++] = ' ';
        else if (used == 0 && strchr("=+-@", *at))
            value[used++] = '_';
        value[used++] = (char)*at;
        gap = false;
    }
    value[used] = '\0';
    return used > 0;
}

bool rt_validators_add(rt_validators *validators, const char *key, const char *value,
                       rt_error *error)
{
    rt_validator row = {0};
    if (!make_key(key, row.key))
        return rt_fail(error, RT_ERROR_INVALID,
                       "bad validator name '%.64s'; use a letter, then letters, digits or _", key);
    if (strcmp(row.key, "FORMAT") == 0 || strcmp(row.key, "CONDITIONS") == 0 ||
        strncmp(row.key, "PLUGIN_", strlen("PLUGIN_")) == 0)
        return rt_fail(error, RT_ERROR_INVALID, "%s is not a validator of a machine", row.key);
    if (!make_value(value, row.value))
        return rt_fail(error, RT_ERROR_INVALID, "validator %s needs a value of 1 to %d characters",
                       row.key, RT_VALIDATOR_VALUE_SIZE - 1);
    const char *old = rt_validators_get(validators, row.key);
    if (old)
        return rt_ascii_same(old, row.value) ||
               rt_fail(error, RT_ERROR_INVALID, "validator %s is both '%s' and '%s'", row.key, old,
                       row.value);
    if (validators->count == RT_MAX_VALIDATORS)
        return rt_fail(error, RT_ERROR_INVALID, "more than %d validators", RT_MAX_VALIDATORS);
    size_t at = validators->count++;
    for (; at > 0 && strcmp(validators->rows[at - 1].key, row.key) > 0; at--)
        validators->rows[at] = validators->rows[at - 1];
    validators->rows[at] = row;
    return true;
}

const char *rt_validators_get(const rt_validators *validators, const char *key)
{
    for (size_t i = 0; i < validators->count; i++)
        if (strcmp(validators->rows[i].key, key) == 0)
            return validators->rows[i].value;
    return NULL;
}

/* Adds the text in lower case, and its NUL. */
static uint64_t hash_text(uint64_t hash, const char *text)
{
    do
        hash = rt_hash(hash, &(char){rt_ascii_lower(*text)}, 1);
    while (*text++);
    return hash;
}

const char *rt_validators_fingerprint(const rt_validators *validators,
                                      char text[RT_FINGERPRINT_SIZE])
{
    uint64_t hash = RT_HASH_START;
    for (size_t i = 0; i < validators->count; i++)
        hash = hash_text(hash_text(hash, validators->rows[i].key), validators->rows[i].value);
    snprintf(text, RT_FINGERPRINT_SIZE, "m%016" PRIx64, hash);
    return text;
}

size_t rt_validators_diff(const rt_validators *stored, const rt_validators *current,
                          rt_validator_difference differences[2 * RT_MAX_VALIDATORS])
{
    size_t count = 0;
    for (size_t s = 0, c = 0; s < stored->count || c < current->count;) {
        int order = s == stored->count    ? 1
                    : c == current->count ? -1
                                          : strcmp(stored->rows[s].key, current->rows[c].key);
        rt_validator_difference row = {order <= 0 ? stored->rows[s].key : current->rows[c].key,
                                       NULL, NULL};
        if (order <= 0)
            row.stored = stored->rows[s++].value;
        if (order >= 0)
            row.current = current->rows[c++].value;
        if (order == 0 && rt_ascii_same(row.stored, row.current))
            continue;
        if (differences)
            differences[count] = row;
        count++;
    }
    return count;
}

static void append_value(rt_error *error, const char *value, const char *where)
{
    if (value)
        rt_error_append(error, "'%s' %s", value, where);
    else
        rt_error_append(error, "absent %s", where);
}

bool rt_validators_match(const rt_validators *stored, const rt_validators *current, rt_error *error)
{
    rt_validator_difference differences[2 * RT_MAX_VALIDATORS];
    size_t count = rt_validators_diff(stored, current, differences);
    if (count == 0)
        return true;
    rt_error_set(error, RT_ERROR_CONFLICT, "validator mismatch:");
    for (size_t i = 0; i < count; i++) {
        rt_error_append(error, "%s %s is ", i ? ";" : "", differences[i].key);
        append_value(error, differences[i].stored, "in the results and ");
        append_value(error, differences[i].current, "here");
    }
    return false;
}

RT_PRINTF(3, 4)
static void describe(rt_validators *validators, const char *key, const char *format, ...)
{
    char value[RT_VALIDATOR_VALUE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(value, sizeof value, format, arguments);
    va_end(arguments);
    rt_error error;
    if (!rt_validators_add(validators, key, value, &error))
        rt_validators_add(validators, key, "unknown", &error);
}

/* Core kinds are left out: where they follow top frequencies, two chips of one model differ in
 * them. CACHES tells a run on the small cores from one on the big. */
void rt_validators_of(const rt_machine *machine, rt_validators *validators)
{
    *validators = (rt_validators){0};
    describe(validators, "CACHES", "l1=%zuK l2=%zuK l3=%zuK usable=%zuK",
             machine->caches[0].bytes >> 10, machine->caches[1].bytes >> 10,
             machine->caches[2].bytes >> 10,
             rt_machine_cache(machine, RT_CACHE_LEVELS).usable_bytes >> 10);
    describe(validators, "CPU_ID", "%s", machine->cpu_id);
    describe(validators, "CPU_MODEL", "%s", machine->cpu_model);
    describe(validators, "ISA", "%s", rt_isa_name(machine->isa));
    describe(validators, "KERNELS", "%s", RT_KERNEL_REVISION);
    describe(validators, "TOPOLOGY", "packages=%d numa=%d cores=%d pus=%d", machine->packages,
             machine->numa_nodes, machine->cores, machine->pus);
    describe(validators, "USABLE_CPUS", "cpus=%d cores=%d", machine->usable_cpus,
             machine->usable_cores);
}

static rt_validators local;

static void describe_local(void)
{
    rt_validators_of(rt_machine_local(), &local);
}

const rt_validators *rt_local_validators(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, describe_local);
    return &local;
}

/* The number after `label` in a row, at most `most`; 0 if it is not there. */
static size_t field(const rt_validators *validators, const char *key, const char *label,
                    size_t most)
{
    const char *value = rt_validators_get(validators, key);
    const char *at = value ? strcasestr(value, label) : NULL;
    return at ? rt_min(strtoull(at + strlen(label), NULL, 10), most) : 0;
}

rt_resources rt_validators_resources(const rt_validators *validators)
{
    rt_resources resources = {.isa = RT_ISA_PORTABLE};
    rt_error error;
    const char *isa = rt_validators_get(validators, "ISA");
    if (isa)
        rt_isa_parse(isa, &resources.isa, &error);

    size_t cpus = rt_max(1, field(validators, "USABLE_CPUS", "cpus=", RT_MAX_THREADS));
    resources.usable_cpus = (int)cpus;
    resources.usable_cores = (int)rt_max(1, field(validators, "USABLE_CPUS", "cores=", cpus));

    size_t l2 = field(validators, "CACHES", "l2=", UINT32_MAX) << 10;
    resources.l2_bytes = l2 ? l2 : RT_TYPICAL_L2_BYTES;
    size_t usable = field(validators, "CACHES", "usable=", UINT32_MAX) << 10;
    resources.cache_bytes = usable ? usable : resources.l2_bytes;
    return resources;
}
