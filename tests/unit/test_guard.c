/* The access policy, off loopback too, without opening a socket. */
#include "server/http/guard.h"
#include "unit.h"

#include <stdio.h>

#define SECRET "0123456789abcdef0123"

static const char *const listed[] = {"tune.example.org", NULL};

static rt_guard guard_on(const char *address)
{
    rt_guard guard = {.token = {SECRET}, .own_name = "head"};
    rt_error error;
    assert_true(rt_address_parse(address, &guard.address, &error));
    return guard;
}

/* 0 if admitted. */
static int status_of(const rt_guard *guard, rt_credentials sent, rt_access access)
{
    rt_refusal refusal = {0};
    bool has_token;
    bool admitted = rt_guard_admit(guard, &sent, access, &has_token, &refusal);
    assert_int_equal(admitted, refusal.status == 0);
    assert_null(strstr(refusal.message, SECRET));
    return refusal.status;
}

static int host_status(const rt_guard *guard, const char *host)
{
    return status_of(guard, (rt_credentials){.host = host}, RT_ACCESS_PUBLIC);
}

static int origin_status(const rt_guard *guard, const char *host, const char *origin)
{
    return status_of(guard, (rt_credentials){.host = host, .origin = origin}, RT_ACCESS_PUBLIC);
}

static void addresses_are_classified(void **state)
{
    (void)state;
    const char *const loopback[] = {"7340", ":7340", "127.0.0.1:0", "127.9.9.9:1", "[::1]:7340"};
    const char *const open[] = {"0.0.0.0:7340", "[::]:7340", "192.0.2.1:7340", "0:7340"};
    const char *const bad[] = {"", "host", "::1:7340", "[::1", "127.0.0.1:65536", ":-1", ":80x"};
    for (size_t i = 0; i < RT_COUNT(loopback); i++)
        assert_true(guard_on(loopback[i]).address.is_loopback);
    for (size_t i = 0; i < RT_COUNT(open); i++)
        assert_false(guard_on(open[i]).address.is_loopback);
    for (size_t i = 0; i < RT_COUNT(bad); i++) {
        rt_address address;
        rt_error error;
        assert_false(rt_address_parse(bad[i], &address, &error));
        assert_contains(error.message, "HOST:PORT");
    }
}

static void a_network_needs_tls_and_a_long_token(void **state)
{
    (void)state;
    rt_error error;
    rt_guard guard = guard_on("0.0.0.0:7340");
    assert_false(rt_guard_check_exposure(&guard, &error));
    assert_contains(error.message, "--tls-cert");
    guard.has_tls = true;
    assert_true(rt_guard_check_exposure(&guard, &error));
    guard.has_tls = false;
    guard.behind_proxy = true;
    assert_true(rt_guard_check_exposure(&guard, &error));
    assert_true(rt_guard_check_token(&guard, &error));
    guard.token = (rt_token){"short"};
    assert_false(rt_guard_check_token(&guard, &error));
}

static void reads_need_the_token_only_off_loopback(void **state)
{
    (void)state;
    rt_credentials anonymous = {.host = "localhost"};
    rt_credentials known = {.host = "localhost", .authorization = "bearer  " SECRET};
    rt_guard guard = guard_on("7340");
    assert_int_equal(status_of(&guard, anonymous, RT_ACCESS_READ), 0);
    assert_int_equal(status_of(&guard, anonymous, RT_ACCESS_WRITE), 401);
    assert_int_equal(status_of(&guard, known, RT_ACCESS_WRITE), 0);
    guard = guard_on("192.0.2.1:7340");
    assert_int_equal(status_of(&guard, anonymous, RT_ACCESS_PUBLIC), 0);
    assert_int_equal(status_of(&guard, anonymous, RT_ACCESS_READ), 401);
    assert_int_equal(status_of(&guard, known, RT_ACCESS_READ), 0);
}

static void only_the_whole_token_matches(void **state)
{
    (void)state;
    const rt_token token = {SECRET}, none = {""};
    assert_true(rt_token_matches(&token, SECRET));
    assert_false(rt_token_matches(&token, SECRET "0"));
    assert_false(rt_token_matches(&none, ""));
    for (size_t i = 0; i < strlen(SECRET); i++) {
        char offered[] = SECRET;
        offered[i] ^= 1;
        assert_false(rt_token_matches(&token, offered));
        offered[i] = '\0';
        assert_false(rt_token_matches(&token, offered));
    }
    char huge[4 * RT_TOKEN_SIZE];
    snprintf(huge, sizeof huge, "%-*s", (int)sizeof huge - 1, SECRET);
    assert_false(rt_token_matches(&token, huge));
}

static void only_our_own_names_pass(void **state)
{
    (void)state;
    rt_guard guard = guard_on("7340");
    const char *const ours[] = {"localhost", "LOCALHOST:8000", "127.0.0.1:7340", "[::1]:7340"};
    const char *const foreign[] = {
        "example.org", "localhost.example.org", "127.0.0.1.example.org", "192.0.2.1", "head", ""};
    for (size_t i = 0; i < RT_COUNT(ours); i++)
        assert_int_equal(host_status(&guard, ours[i]), 0);
    for (size_t i = 0; i < RT_COUNT(foreign); i++)
        assert_int_equal(host_status(&guard, foreign[i]), 403);
    assert_int_equal(host_status(&guard, NULL), 400);
    assert_int_equal(host_status(&guard, "localhost:80@example.org"), 400);

    guard = guard_on("0.0.0.0:7340");
    assert_int_equal(host_status(&guard, "192.0.2.1:7340"), 0);
    assert_int_equal(host_status(&guard, "head:7340"), 0);
    assert_int_equal(host_status(&guard, "head.example.org"), 403);
    assert_int_equal(host_status(&guard, "tune.example.org"), 403);
    guard.allowed_hosts = listed;
    assert_int_equal(host_status(&guard, "Tune.Example.org:7340"), 0);
}

static void only_our_own_pages_pass(void **state)
{
    (void)state;
    rt_guard guard = guard_on("7340");
    guard.allowed_hosts = listed;
    assert_int_equal(origin_status(&guard, "localhost:7340", "http://localhost:7340"), 0);
    assert_int_equal(origin_status(&guard, "localhost:7340", "http://localhost:8888"), 403);
    assert_int_equal(origin_status(&guard, "localhost:7340", "null"), 403);
    assert_int_equal(origin_status(&guard, "localhost:7340", "https://tune.example.org"), 403);
    guard.behind_proxy = true;
    assert_int_equal(origin_status(&guard, "localhost:7340", "https://tune.example.org"), 0);
    guard.has_tls = true;
    assert_int_equal(origin_status(&guard, "localhost:7340", "http://localhost:7340"), 403);

    rt_credentials sent = {
        .host = "localhost", .fetch_site = "cross-site", .fetch_mode = "no-cors"};
    assert_int_equal(status_of(&guard, sent, RT_ACCESS_PUBLIC), 403);
    sent.fetch_mode = "navigate";
    assert_int_equal(status_of(&guard, sent, RT_ACCESS_PUBLIC), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(addresses_are_classified),
        cmocka_unit_test(a_network_needs_tls_and_a_long_token),
        cmocka_unit_test(reads_need_the_token_only_off_loopback),
        cmocka_unit_test(only_the_whole_token_matches),
        cmocka_unit_test(only_our_own_names_pass),
        cmocka_unit_test(only_our_own_pages_pass),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
