#include "unit.h"

#include "server/json/read.h"
#include "server/json/write.h"
#include "store/results.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

static void assert_real_survives(double value)
{
    rt_text text = {0};
    rt_text_add_real(&text, value);
    rt_error error;
    cJSON *read = rt_json_parse(text.data, text.size, &error);
    if (!read || read->valuedouble != value)
        fail_msg("%a was written as %s", value, text.data);
    cJSON_Delete(read);
    free(text.data);
}

static void every_double_reads_back_the_same(void **state)
{
    (void)state;
    const double hard[] = {0,    0.1 + 0.2, 0x1p53 - 1, -1e15,      999999999999999.9,
                           1e23, DBL_MAX,   DBL_MIN,    1.19209e-7, DBL_TRUE_MIN};
    for (size_t i = 0; i < RT_COUNT(hard); i++)
        assert_real_survives(hard[i]);
    unsigned short seed[3] = {1, 2, 3};
    for (int i = 0; i < 20000; i++) {
        double value = (erand48(seed) - 0.5) * pow(10, 40 * erand48(seed) - 20);
        assert_real_survives(value);
        assert_real_survives(rt_round_figure(value));
    }
}

static void values_are_written_plainly(void **state)
{
    (void)state;
    rt_json json = {0};
    rt_json_object(&json, NULL);
    rt_json_array(&json, "a");
    const double reals[] = {9.41, -0.005, 2000, NAN, INFINITY};
    for (size_t i = 0; i < RT_COUNT(reals); i++)
        rt_json_real(&json, NULL, reals[i]);
    rt_json_int(&json, NULL, INT64_MIN);
    rt_json_end_array(&json);
    rt_json_string(&json, "\"", "\\\n\x1b\xc2\x9b é \xed\xa0 \xe2\x82");
    rt_json_end_object(&json);
    assert_string_equal(json.text.data,
                        "{\"a\":[9.41,-0.005,2000,null,null,-9223372036854775808],\"\\\"\":"
                        "\"\\\\\\u000a\\u001b\\u009b é \\ufffd\\ufffd \\ufffd\\ufffd\"}");
    free(json.text.data);
}

static void any_bytes_make_a_valid_string(void **state)
{
    (void)state;
    unsigned short seed[3] = {4, 5, 6};
    for (int i = 0; i < 20000; i++) {
        char bytes[8] = {0};
        for (size_t j = 0; j + 1 < sizeof bytes; j++)
            bytes[j] = (char)(nrand48(seed) | (i % 2) << 7);
        rt_json json = {0};
        rt_json_string(&json, NULL, bytes);
        rt_error error;
        cJSON *read = rt_json_parse(json.text.data, json.text.size, &error);
        assert_non_null(read);
        cJSON_Delete(read);
        free(json.text.data);
    }
}

static bool parses(const char *text, size_t size)
{
    rt_error error;
    cJSON *tree = rt_json_parse(text, size, &error);
    bool parsed = tree != NULL;
    cJSON_Delete(tree);
    return parsed;
}

static void what_cjson_would_alter_is_refused(void **state)
{
    (void)state;
    const char *bad[] = {"{} {}", "\"a\\u0000\"", "\"\\u00zz\"", "\"\xc0\x80\"",         "\"a\nb\"",
                         "\1{}",  "\"\\",         "\"\\ud800\"", "\"\xf4\x90\x80\x80\"", ""};
    for (size_t i = 0; i < RT_COUNT(bad); i++)
        if (parses(bad[i], strlen(bad[i])))
            fail_msg("%s was accepted", bad[i]);
    assert_false(parses("{}\0x", 4));

    const char *good[] = {"\"\\\\u0000\"", "\"\\\"[[[[[[[[[[[[[[[[[[\"", "\xef\xbb\xbf{}\r\n",
                          "[[[[[[[[[[[[[[[[]]]]]]]]]]]]]]]]"};
    for (size_t i = 0; i < RT_COUNT(good); i++)
        assert_true(parses(good[i], strlen(good[i])));
    assert_true(parses("{}garbage past the size", 2));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_double_reads_back_the_same),
        cmocka_unit_test(values_are_written_plainly),
        cmocka_unit_test(any_bytes_make_a_valid_string),
        cmocka_unit_test(what_cjson_would_alter_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
