/* Signals, on a system where a temporary file must have a name. */
#include "support/check.h"

#include "io/output.h"

#include <fcntl.h>
#include <glob.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* Takes the C library's place, as if /proc were not mounted. */
int access(const char *path, int mode) { /* NOLINT(readability-inconsistent-declaration-parameter-name) */
    return strncmp(path, "/proc/", strlen("/proc/")) == 0 ? -1 : faccessat(AT_FDCWD, path, mode, 0);
}

static size_t count_temporaries(const char *path) {
    char pattern[4096];
    snprintf(pattern, sizeof pattern, "%.*s/.*.part", (int)(strrchr(path, '/') - path), path);
    glob_t found = {0};
    size_t count = glob(pattern, 0, NULL, &found) == 0 ? found.gl_pathc : 0;
    globfree(&found);
    return count;
}

static _Noreturn void write_through_a_signal(const char *path, bool finishes) {
    alarm(60);
    process_catch_signals();
    output out;
    pnd_error error = {0};
    if (output_open(&out, path, &error) != PND_OK || count_temporaries(path) != 1)
        _exit(3);
    fputs("new", out.file);
    raise(SIGTERM);
    if (finishes)
        _exit(process_finish(output_close(&out, PND_OK, &error), &error));
    for (;;)
        pause();
}

static void check_interrupted(bool finishes) {
    const char *path = scratch_file("kept.txt", "old");
    pid_t child = fork();
    require(child >= 0);
    if (child == 0)
        write_through_a_signal(path, finishes);
    int ending = 0;
    waitpid(child, &ending, 0);
    assert_true(WIFSIGNALED(ending) && WTERMSIG(ending) == SIGTERM);
    assert_int_equal(count_temporaries(path), 0);
    char kept[8] = "";
    FILE *file = fopen(path, "r");
    require(file && fgets(kept, sizeof kept, file));
    fclose(file);
    assert_string_equal(kept, "old");
}

TEST(work_that_never_looks_for_the_signal_is_ended_and_leaves_nothing) {
    check_interrupted(false);
}

TEST(work_that_ends_after_the_signal_does_not_replace_the_file) {
    check_interrupted(true);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(work_that_never_looks_for_the_signal_is_ended_and_leaves_nothing),
        cmocka_unit_test(work_that_ends_after_the_signal_does_not_replace_the_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
