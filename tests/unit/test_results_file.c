#include "runtime/results_file.h"
#include "unit.h"

#include <stdlib.h>

#define HEAD "Validator,FORMAT,v1\nValidator,ISA,avx2\n"
#define ROW_TO_TIME "var_mean_f32,32x2097152x1,chunk2048_threads2_avx2,"
#define ROW ROW_TO_TIME "9.41\n"

static char output[4096];

static char *output_end(void)
{
    return output + strlen(output);
}

static bool echo_machine(void *context, const rt_validators *validators, rt_error *error)
{
    (void)context, (void)error;
    char head[RT_RESULTS_HEAD_SIZE];
    size_t length = rt_results_format_head(validators, head);
    memcpy(output_end(), head, length + 1);
    return true;
}

static bool echo_result(void *context, const rt_result_row *row, rt_error *error)
{
    (void)context, (void)error;
    if (*row->conditions)
        sprintf(output_end(), "(%s)", row->conditions);
    if (row->problem.op == RT_OP_COUNT)
        rt_results_format_plugin(row->kernel, row->plugin_hash, output_end());
    rt_results_format_row(row, output_end());
    return true;
}

static bool echo_problem(void *context, const rt_result_row *row, rt_error *error)
{
    (void)context, (void)error;
    rt_results_format_untuned(&row->problem, output_end());
    return true;
}

static const rt_results_visitor results = {echo_machine, echo_result, NULL};
static const rt_results_visitor problems = {NULL, echo_problem, NULL};

/* The clean form of the text, or the error. */
static const char *echo_bytes(const rt_results_visitor *visitor, const char *text, size_t size)
{
    static rt_error error;
    *output = '\0';
    if (rt_results_read_text(text, size, visitor, &error))
        return output;
    assert_int_equal(error.kind, RT_ERROR_BAD_FILE);
    return error.message;
}

static const char *echo(const rt_results_visitor *visitor, const char *text)
{
    return echo_bytes(visitor, text, strlen(text));
}

static void resaved_files_read_the_same(void **state)
{
    (void)state;
    static const char *const forms[] = {
        HEAD ROW,
        HEAD ROW_TO_TIME "9.41",
        "\xef\xbb\xbf\"Validator\",\"FORMAT\",\"v1\"\r\nValidator,ISA,avx2\r\n" ROW_TO_TIME
        "\"9,41\"\r\n",
        "Validator,FORMAT,v1\rValidator,ISA,avx2\r" ROW_TO_TIME "9.41E+00\r",
        "sep=;\nValidator;FORMAT;v1;;\nValidator;ISA;avx2;;\n;;;;\n"
        "var_mean_f32;32x2097152x1;chunk2048_threads2_avx2;9,41;\n",
        "Validator\tFORMAT\tv1\t\nValidator\tISA\tavx2\t\n"
        "var_mean_f32\t32x2097152\tchunk2048_threads2_avx2\t9.410\n",
        "Results of Monday, by node,,\n\n VALIDATOR , isa\t,\xc2\xa0"
        "avx2\n,validator,Format,V1\n"
        "op,Shape,config,ms\n# a \"note\nVAR_MEAN_F32,32X2097152X1,Chunk2048_Threads2_AVX2, 9.41\n",
    };
    for (size_t i = 0; i < RT_COUNT(forms); i++)
        assert_string_equal(echo(&results, forms[i]), HEAD ROW);
}

static void joined_files_keep_their_own_validators(void **state)
{
    (void)state;
#define OTHER "Validator,FORMAT,v1\nValidator,ISA,neon\n"
    assert_string_equal(echo(&results, HEAD ROW "\xef\xbb\xbfNode 2\n" OTHER HEAD ROW OTHER),
                        HEAD ROW OTHER HEAD ROW OTHER);
}

static void plugins_and_conditions_end_with_their_section(void **state)
{
    (void)state;
#define PLUGIN "Validator,PLUGIN_MY_SUM,hash_5e10\n"
#define PLUGIN_ROW "my_sum_f64,1x64x1,chunk8_threads1_plain,1.2e-05\n"
    assert_string_equal(echo(&results, HEAD ROW PLUGIN PLUGIN_ROW), HEAD ROW PLUGIN PLUGIN_ROW);
    assert_contains(echo(&results, HEAD PLUGIN HEAD PLUGIN_ROW), "line 6: unknown op 'my_sum'");
    assert_string_equal(echo(&results, HEAD ROW "Validator,CONDITIONS,Cold\n" ROW HEAD ROW),
                        HEAD ROW "(cold)" ROW HEAD ROW);
}

static void grouped_thousands_are_read_unless_ambiguous(void **state)
{
    (void)state;
    assert_string_equal(echo(&results, HEAD ROW_TO_TIME "\"1,234.5\""),
                        HEAD ROW_TO_TIME "1234.5\n");
    assert_string_equal(echo(&results, HEAD ROW_TO_TIME "\"1.234,5\""),
                        HEAD ROW_TO_TIME "1234.5\n");
    assert_string_equal(echo(&results, HEAD ROW_TO_TIME "1 234"), HEAD ROW_TO_TIME "1234\n");
    assert_string_equal(echo(&results, HEAD ROW_TO_TIME "1.234"), HEAD ROW_TO_TIME "1.234\n");
    assert_string_equal(echo(&results, HEAD ROW_TO_TIME "\"0,234\""), HEAD ROW_TO_TIME "0.234\n");
    assert_contains(echo(&results, HEAD ROW_TO_TIME "\"1,234\""), "line 3: the comma in '1,234'");
}

static void broken_files_get_a_line_and_a_cause(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"", "line 1: the file has no Validator rows"},
        {"<html>\n", "line 1: '<html>' starts neither"},
        {ROW, "line 1: a result stands above"},
        {"sum_f32,1x64x1\n", "line 1: this is a list of untuned problems"},
        {"Validator,FORMAT,v2\n", "line 1: FORMAT is 'v2'"},
        {"Validator,ISA,avx2\n" ROW, "line 2: the validators above lack Validator,FORMAT"},
        {"Validator,FORMAT,v1\n" ROW, "line 2: no validator above names a machine"},
        {HEAD "Validator,ISA,neon\n", "line 3: validator ISA is both"},
        {HEAD "Validatr,CACHES,x\n" ROW, "line 3: 'Validatr' starts neither"},
        {HEAD ROW "junk\033[2J\n" ROW, "line 4: 'junk?[2J' starts neither"},
        {HEAD ROW "var_me", "line 4: 'var_me' starts neither"},
        {HEAD ROW "var_mean_f32,32x20", "line 4: a result has 4 cells"},
        {HEAD ROW_TO_TIME "9,41\n", "not 5"},
        {HEAD ROW_TO_TIME "\"9.41\n" ROW, "line 3: a quote"},
        {HEAD ROW_TO_TIME "nan\n", "line 3: 'nan' is not a number"},
        {HEAD ROW_TO_TIME "-1\n", "line 3: time '-1'"},
        {HEAD ROW_TO_TIME "1e999\n", "line 3: time '1e999'"},
        {HEAD "sum_f23,1x64x1,chunk8_threads1_avx2,1\n" HEAD, "line 3: unknown dtype 'f23'"},
        {HEAD "sum_f32,0x64,chunk8_threads1_avx2,1\n", "line 3: bad shape"},
        {HEAD "\r\nsum_f32,64,chunk0_threads1_avx2,1\n", "line 4: bad config"},
    };
    for (size_t i = 0; i < RT_COUNT(cases); i++)
        assert_contains(echo(&results, cases[i][0]), cases[i][1]);
    assert_contains(echo_bytes(&results, "\xff\xfeV\0a\0", 6), "line 1: binary data or UTF-16");
    static char endless[40000];
    memset(endless, 'a', sizeof endless);
    assert_contains(echo_bytes(&results, endless, sizeof endless), "line 1: longer than");
}

static void either_file_reads_as_a_list_of_problems(void **state)
{
    (void)state;
    assert_string_equal(echo(&problems, ""), "");
    assert_string_equal(echo(&problems, "To do\nsum_f32;64\nMAX_f16,2x3\n"),
                        "sum_f32,1x64x1\nmax_f16,2x3x1\n");
    assert_string_equal(echo(&problems, HEAD ROW), "var_mean_f32,32x2097152x1\n");
    assert_contains(echo(&problems, "sum_f32,64\nsum_f32\n"), "line 2: a problem has 2 cells");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(resaved_files_read_the_same),
        cmocka_unit_test(joined_files_keep_their_own_validators),
        cmocka_unit_test(plugins_and_conditions_end_with_their_section),
        cmocka_unit_test(grouped_thousands_are_read_unless_ambiguous),
        cmocka_unit_test(broken_files_get_a_line_and_a_cause),
        cmocka_unit_test(either_file_reads_as_a_list_of_problems),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
