// Any text is either refused as bad input, with a message, or gives cases that are all sound.
#include "target.h"

#include "config/suite.h"
#include "support/memory.h"

#include <assert.h>
#include <string.h>

// Expanding more finds nothing new, and slows the search.
enum { MOST_CASES_EXPANDED = 500 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const char *text = memcpy(allocate(size + 1, 1), data, size);
    suite cases;
    error err = {0};
    exit_code code = suite_begin(&cases, NULL, split("naive,openblas,matrixmul.16", ","), &err);
    code = code ? code : suite_add_text(&cases, "config", text, size, &err);
    if (!code && cases.grids.case_count <= MOST_CASES_EXPANDED)
        code = suite_finish(&cases, &err);
    assert(code == EXIT_PASSED || (code == EXIT_BAD_INPUT && *err.message));
    for (size_t i = 0; !code && i < cases.case_count; i++) {
        const test_case *test = &cases.cases[i].test;
        for (key_id key = 0; key < RESOLVED_KEY_COUNT; key++) {
            // What a result records must be read back. A default stride is not recorded, and can be larger.
            const int64_t whole = get_key(test, key).whole;
            assert(case_keys[key].kind != KIND_WHOLE || !is_recorded(test, key) ||
                   (whole >= 0 && whole <= LARGEST_WHOLE));
        }
        assert(test->problem.lda >= tight_leading_dimension(&test->problem, OPERAND_A));
    }
    release_memory();
    return 0;
}
