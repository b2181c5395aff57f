/* libredtune: fast, accurate reductions over contiguous arrays.
 *
 * Every function may be called from any thread, inside an OpenMP region and after fork. None
 * prints, exits or aborts. Outputs must not overlap inputs unless a function says so. */
#ifndef REDTUNE_H
#define REDTUNE_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define REDTUNE_API __attribute__((visibility("default")))

typedef enum { REDTUNE_F32, REDTUNE_F64, REDTUNE_F16, REDTUNE_BF16 } redtune_dtype;

typedef enum {
    REDTUNE_OK = 0,
    REDTUNE_INVALID_ARGUMENT,
    REDTUNE_OUT_OF_MEMORY,
    REDTUNE_IO_ERROR,
    REDTUNE_BAD_FILE,
    REDTUNE_VALIDATOR_MISMATCH
} redtune_status;

/* A contiguous outer x length x inner array, reduced over length. data may have any alignment. */
typedef struct {
    const void *data;
    redtune_dtype dtype;
    size_t outer, length, inner;
} redtune_array;

/* A field left 0 takes its default. A NULL config means the tuned one if loaded, else the default.
 * For one chunk and variant, results have the same bits on any thread count and alignment. */
typedef struct {
    size_t chunk;        /* elements of one output reduced before a merge */
    int threads;         /* the most threads to use */
    const char *variant; /* a code path, as `redtune kernels` lists them */
} redtune_config;

REDTUNE_API const char *redtune_version(void);

/* The cause of the calling thread's last failure. Valid until its next call into the library. */
REDTUNE_API const char *redtune_last_error(void);

/* Reductions write outer x inner values: double for f64 input, otherwise float. */

/* The sum of nothing is 0. */
REDTUNE_API redtune_status redtune_sum(redtune_array x, void *out, const redtune_config *config);
/* The mean of nothing is NaN. */
REDTUNE_API redtune_status redtune_mean(redtune_array x, void *out, const redtune_config *config);
/* var = M2 / (length - correction), or NaN if length <= correction. One output may be NULL. */
REDTUNE_API redtune_status redtune_var_mean(redtune_array x, double correction, void *var,
                                            void *mean, const redtune_config *config);
REDTUNE_API redtune_status redtune_norm2(redtune_array x, void *out, const redtune_config *config);
/* The logsumexp of nothing is -infinity. */
REDTUNE_API redtune_status redtune_logsumexp(redtune_array x, void *out,
                                             const redtune_config *config);

/* NaN wins, and the first index wins a tie. Length 0 is an error. argmin and argmax write int64_t.
 */
REDTUNE_API redtune_status redtune_min(redtune_array x, void *out, const redtune_config *config);
REDTUNE_API redtune_status redtune_max(redtune_array x, void *out, const redtune_config *config);
REDTUNE_API redtune_status redtune_argmin(redtune_array x, void *out, const redtune_config *config);
REDTUNE_API redtune_status redtune_argmax(redtune_array x, void *out, const redtune_config *config);

/* x is N x C x HW. Each of `groups` runs of channels is normalised by its own mean and biased
 * variance, then scaled and shifted by channel. weight and bias hold C values and may be NULL. They
 * and out have the input's type; out may be x.data. One group with HW = 1 is LayerNorm. */
REDTUNE_API redtune_status redtune_group_norm(redtune_array x, size_t groups, const void *weight,
                                              const void *bias, double eps, void *out,
                                              const redtune_config *config);

/* Moments of data that arrives in pieces. All zeros is the empty state. */
typedef struct {
    uint64_t count;
    double mean;
    double m2; /* the sum of squared deviations from the mean; infinite past DBL_MAX */
    double mean_low, m2_low; /* what rounding took from mean and m2, so that merges do not drift */
} redtune_moments;

/* Adds x to outer x inner states, one for each output. */
REDTUNE_API redtune_status redtune_moments_update(redtune_moments *states, redtune_array x,
                                                  const redtune_config *config);
REDTUNE_API redtune_moments redtune_moments_merge(redtune_moments a, redtune_moments b);
/* m2 / (count - correction), or NaN if count <= correction. */
REDTUNE_API double redtune_moments_variance(redtune_moments state, double correction);

/* Tuned configs. The library's first call loads the file that $REDTUNE_RESULTS names, and from then
 * on each problem met without a result is appended, once, to the file that $REDTUNE_UNTUNED names.
 */

/* Replaces the loaded results with those of the file whose validators match this machine; NULL
 * unloads them. On failure nothing changes. Other threads may be reducing meanwhile. */
REDTUNE_API redtune_status redtune_load_results(const char *path);

typedef enum {
    REDTUNE_SOURCE_DEFAULT,
    REDTUNE_SOURCE_NEAREST,
    REDTUNE_SOURCE_TUNED
} redtune_source;

typedef struct {
    redtune_source source;
    redtune_config config;       /* every field set; variant is never freed */
    size_t outer, length, inner; /* the shape that the config was tuned for; 0 for the default */
    char reason[768];            /* one line, which names a bad file's fault or what mismatched */
} redtune_choice;

/* Tells which config a call with a NULL config gets, and why. op is a name such as "var_mean";
 * x.data is not read. For group_norm pass the shape (N x groups) x (C / groups) x HW. */
REDTUNE_API redtune_status redtune_explain(const char *op, redtune_array x, redtune_choice *choice);

#ifdef __cplusplus
}
#endif

#endif
