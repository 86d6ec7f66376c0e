// A line of rocblas-bench or hipblaslt-bench, pasted after `tilemark run`.
#include "pasted.h"

#include "import/bench.h"
#include "import/write.h"
#include "notice.h"
#include "support/memory.h"

#include <string.h>

exit_code translate_pasted_flags(string_list *arguments, error *err) {
    const char **words = arguments->items, *foreign = NULL;
    size_t flag_count = 0;
    for (; flag_count < arguments->count && strcmp(words[flag_count], "--") != 0; flag_count++) {
        const char *next = flag_count + 1 < arguments->count ? words[flag_count + 1] : NULL;
        if (!foreign && is_only_for_bench(words[flag_count], next))
            foreign = words[flag_count];
    }
    if (!foreign)
        return EXIT_PASSED;
    sighting seen = {.test.calls = 1};
    const string_list others = read_bench_flags((string_list){words, flag_count}, &seen);
    if (seen.kind != SAW_CASE)
        return fail(err, EXIT_BAD_INPUT, "%.60s makes this a line of rocblas-bench, which is one call: %s",
                    foreign, seen.reason);
    tally one = {0};
    tally_add(&one, &seen);
    const string_list notes = tally_notes(&one), after = {words + flag_count, arguments->count - flag_count};
    for (size_t i = 0; i < notes.count; i++)
        notice(notes.items[i]);
    *arguments = case_flags(&seen.test);
    append_all(arguments, others);
    append_all(arguments, after);
    return EXIT_PASSED;
}
