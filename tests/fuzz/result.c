// Any text is either refused as bad input, with a message, or can be judged and written in every format.
#include "target.h"

#include "judge/gate.h"
#include "output/formats.h"
#include "results/read.h"
#include "support/memory.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

static void write_every_format(const result *read) {
    const result twice[] = {*read, *read};
    const verdict found = judge(read, &(criteria){read, 1, DEFAULT_MAX_SLOWDOWN, NULL});
    const verdict verdicts[] = {found, judge(read, &(criteria){twice, 2, 0, "openblas"})};
    assert(found.code || (read->complete && read->row_count && !read->damage));

    char *text = NULL;
    size_t length = 0;
    FILE *out = open_memstream(&text, &length);
    for (report_subject subject = ABOUT_RESULTS; subject <= ABOUT_COMPARISON; subject++) {
        report made = {.subject = subject,
                       .results = twice,
                       .verdicts = verdicts,
                       .count = 1 + (subject == ABOUT_COMPARISON)};
        view_verdict(&made.page, read, &found);
        write_plain(out, &made.page);
        for (format_id id = 0; id < FORMAT_COUNT; id++)
            if (id != FORMAT_SVG && (subject == ABOUT_RESULTS || id <= FORMAT_CSV || id == FORMAT_HTML))
                output_formats[id].write(out, &made);
    }
    fclose(out);
    free(text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const char *text = memcpy(allocate(size + 1, 1), data, size);
    result read;
    error err = {0};
    exit_code code = parse_result("result", text, size, &read, &err);
    assert(code == EXIT_PASSED || (code == EXIT_BAD_INPUT && *err.message));
    if (!code)
        write_every_format(&read);
    release_memory();
    return 0;
}
