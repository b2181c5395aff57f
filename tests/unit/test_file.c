#include "base/file.h"
#include "scratch.h"
#include "unit.h"

#include <glob.h>
#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>

static rt_new_file begin(const char *folder, const char *name, const char *text)
{
    rt_new_file file;
    rt_error error;
    assert_true(rt_new_file_open(&file, scratch_path(folder, name), 0666, &error));
    fputs(text, file.stream);
    return file;
}

static void write_whole(const char *folder, const char *name, const char *text)
{
    rt_new_file file = begin(folder, name, text);
    rt_error error;
    assert_true(rt_new_file_commit(&file, &error));
}

static mode_t mode_of(const char *folder, const char *name)
{
    struct stat status;
    assert_int_equal(lstat(scratch_path(folder, name), &status), 0);
    return status.st_mode;
}

static void assert_no_leftovers(const char *folder)
{
    glob_t found;
    assert_int_equal(glob(scratch_path(folder, ".redtune-*"), 0, NULL, &found), GLOB_NOMATCH);
}

static void readers_see_the_old_file_until_the_commit(void **state)
{
    scratch_write(*state, "a", "old");
    rt_new_file file = begin(*state, "a", "new");
    fflush(file.stream);
    assert_string_equal(scratch_read(*state, "a"), "old");
    rt_new_file_abandon(&file);
    assert_string_equal(scratch_read(*state, "a"), "old");
    write_whole(*state, "a", "new");
    assert_string_equal(scratch_read(*state, "a"), "new");
    assert_no_leftovers(*state);
}

static void modes_and_links_are_kept(void **state)
{
    umask(027);
    assert_int_equal(symlink("target", scratch_path(*state, "link")), 0);
    write_whole(*state, "link", "first");
    assert_int_equal(mode_of(*state, "target"), S_IFREG | 0640);
    chmod(scratch_path(*state, "target"), 0604);
    write_whole(*state, "link", "second");
    assert_int_equal(mode_of(*state, "target"), S_IFREG | 0604);
    assert_true(S_ISLNK(mode_of(*state, "link")));
    assert_string_equal(scratch_read(*state, "target"), "second");
}

static void a_failed_write_keeps_the_old_file(void **state)
{
    scratch_write(*state, "a", "old");
    rt_new_file file = begin(*state, "a", "too long for the limit");
    struct rlimit before;
    getrlimit(RLIMIT_FSIZE, &before);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){4, before.rlim_max});
    rt_error error;
    bool committed = rt_new_file_commit(&file, &error);
    setrlimit(RLIMIT_FSIZE, &before);
    assert_false(committed);
    assert_contains(error.message, "File too large");
    assert_string_equal(scratch_read(*state, "a"), "old");
    assert_no_leftovers(*state);
}

static void bad_paths_name_their_cause(void **state)
{
    rt_new_file file;
    rt_error error;
    assert_false(rt_new_file_open(&file, scratch_path(*state, "no/a"), 0666, &error));
    assert_contains(error.message, "no/a: No such file");
    assert_false(rt_new_file_open(&file, *state, 0666, &error));
    assert_contains(error.message, "Is a directory");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(readers_see_the_old_file_until_the_commit),
        scratch_test(modes_and_links_are_kept),
        scratch_test(a_failed_write_keeps_the_old_file),
        scratch_test(bad_paths_name_their_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
