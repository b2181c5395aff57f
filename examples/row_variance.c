/* Takes the variance of each row of a matrix, and tells which config it ran with.
 *
 *     cc row_variance.c $(pkg-config --cflags --libs redtune) -o row_variance
 *     ./row_variance [ROWS COLUMNS]
 */
#include <redtune.h>

#include <stdio.h>
#include <stdlib.h>

static int report(redtune_array x, float *variances)
{
    redtune_choice choice;
    if (redtune_var_mean(x, 0, variances, NULL, NULL) != REDTUNE_OK ||
        redtune_explain("var_mean", x, &choice) != REDTUNE_OK) {
        fprintf(stderr, "%s\n", redtune_last_error());
        return EXIT_FAILURE;
    }
    static const char *const sources[] = {"default", "nearest", "tuned"};
    printf("variance of row 0: %g\n", variances[0]);
    printf("%s: chunk %zu, threads %d, %s (%s)\n", sources[choice.source], choice.config.chunk,
           choice.config.threads, choice.config.variant, choice.reason);
    return EXIT_SUCCESS;
}

int main(int argc, char **argv)
{
    size_t rows = argc == 3 ? strtoul(argv[1], NULL, 10) : 8;
    size_t columns = argc == 3 ? strtoul(argv[2], NULL, 10) : 16384;
    float *variances = rows ? calloc(rows, sizeof *variances) : NULL;
    float *matrix = variances && columns ? calloc(columns, rows * sizeof *matrix) : NULL;
    int status = EXIT_FAILURE;
    if (matrix) {
        for (size_t i = 0; i < rows * columns; i++)
            matrix[i] = i % 2 ? 1000001.0f : 999999.0f;
        status = report((redtune_array){matrix, REDTUNE_F32, rows, columns, 1}, variances);
    } else {
        fprintf(stderr, "cannot make a matrix of %zu x %zu\n", rows, columns);
    }
    free(matrix);
    free(variances);
    return status;
}
