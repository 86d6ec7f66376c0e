// TILEMARK_TUNING. The library reads it once, so each test has a process of its own.
// Usage: test_tuning host|cuda
#include "device/backend.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmocka.h>

static bool on_gpu;

// Any split of k needs a workspace, and no fitted model would split this one.
static const char WINNER[] = "winner simt.f32.8x8x8.small.splitk.fill400 8 8 16 1 col,aligned,shared "
                             "col,aligned,shared col,aligned,shared overwrite\n";

typedef struct expectation {
    const char *gpu; // NULL for the device's own.
    const char *entries;
    tilemark_status status;
    const char *message;
    bool needs_workspace;
} expectation;

static bool holds(const expectation *expected) {
    device_facts facts = {.name = "Emulated 90"};
    void *stream = NULL;
    FILE *file = tmpfile();
    if (!file || (on_gpu && cuda_backend.open(0, &facts, &stream)))
        return false;
    fprintf(file, "tilemark tuning 1\ngpu %s\n%s", expected->gpu ? expected->gpu : facts.name,
            expected->entries);
    fflush(file);
    char path[64];
    snprintf(path, sizeof path, "/proc/self/fd/%d", fileno(file));
    setenv("TILEMARK_TUNING", path, true);

    const tilemark_problem problem = {
        .m = 8, .n = 8, .k = 16, .alpha = {1, 0}, .lda = 8, .ldb = 16, .ldc = 8, .batch = 1};
    bool held = true;
    for (int call = 0; call < 2; call++) {
        tilemark_context context = {0};
        held = held && tilemark_workspace(&context, &problem) == expected->status &&
               (context.needed_bytes > 0) == expected->needs_workspace &&
               (expected->message ? strstr(context.message, expected->message) != NULL : !context.message);
    }
    return held;
}

static void expect(expectation expected) {
    const pid_t child = fork();
    if (child == 0)
        _exit(!holds(&expected));
    int status = -1;
    waitpid(child, &status, 0);
    assert_int_equal(status, 0);
}

static void a_winner_is_followed(void **state) {
    (void)state;
    char entries[256];
    snprintf(entries, sizeof entries, "%send 1\n", WINNER);
    expect((expectation){.entries = "end 0\n"});
    expect((expectation){.entries = entries, .needs_workspace = true});
}

static void every_call_reports_a_damaged_file(void **state) {
    (void)state;
    expect((expectation){.entries = WINNER, .status = TILEMARK_BAD_TUNING, .message = "cut short"});
}

static void every_call_refuses_a_file_for_another_gpu(void **state) {
    (void)state;
    expect((expectation){"Other GPU", "end 0\n", TILEMARK_BAD_TUNING, "is for Other GPU", false});
}

int main(int argc, char **argv) {
    on_gpu = argc == 2 && strcmp(argv[1], "cuda") == 0;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_winner_is_followed),
        cmocka_unit_test(every_call_reports_a_damaged_file),
        cmocka_unit_test(every_call_refuses_a_file_for_another_gpu),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
