// The commands that rocBLAS (ROCBLAS_LAYER=2) and hipBLASLt (HIPBLASLT_LOG_MASK=32) log, one for each call.
#include "bench.h"

#include "formats.h"
#include "support/memory.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static const char *const programs[] = {"rocblas-bench", "hipblaslt-bench"};

// They say how to run or check a call, and not what it is.
static const char *const idle_flags[] = {"i",
                                         "iters",
                                         "j",
                                         "cold_iters",
                                         "v",
                                         "verify",
                                         "norm_check",
                                         "initialization",
                                         "rotating",
                                         "flags",
                                         "algo",
                                         "algo_method",
                                         "api_method",
                                         "solution_index",
                                         "requested_solution",
                                         "workspace",
                                         "user_allocated_workspace",
                                         "atomics_allowed",
                                         "atomics_not_allowed",
                                         "outofplace",
                                         "c_noalias_d",
                                         "c_equal_d",
                                         "scale_type",
                                         "bias_type",
                                         "bias_source",
                                         "aux_type",
                                         "scaleB",
                                         "scaleC",
                                         "scaleD",
                                         "flush",
                                         "use_gpu_timer",
                                         "print_kernel_info",
                                         "splitk",
                                         "wgm",
                                         "api"};

// A flag's name, without its dashes, and its value if that is in the same word, as in "--lda=8" and "-m8".
typedef struct bench_flag {
    char name[32];
    const char *value;
} bench_flag;

static bool is_flag(const char *word) {
    return word[0] == '-' && (word[1] == '-' || isalpha((unsigned char)word[1]));
}

static bench_flag flag_in(const char *word) {
    const bool joined = word[1] != '-' && isdigit((unsigned char)word[2]);
    word += strspn(word, "-");
    const size_t length = joined ? 1 : strcspn(word, "=");
    bench_flag found = {.value = word[length] ? word + length + !joined : NULL};
    if (length < sizeof found.name)
        memcpy(found.name, word, length);
    return found;
}

static bool is_idle(const char *name) {
    for (size_t i = 0; i < COUNT_OF(idle_flags); i++)
        if (strcmp(name, idle_flags[i]) == 0)
            return true;
    return false;
}

// These change a call, but no field holds their values as they are.
static bool is_special(const char *name) {
    return !strcmp(name, "scaleA") || !strcmp(name, "math_mode") || !strcmp(name, "grouped_gemm");
}

static const char *program_named(const char *word) {
    const char *name = strrchr(word, '/') ? strrchr(word, '/') + 1 : word;
    for (size_t i = 0; i < COUNT_OF(programs); i++)
        if (strcmp(name, programs[i]) == 0)
            return programs[i];
    return NULL;
}

bool is_only_for_bench(const char *word, const char *next) {
    if (!is_flag(word))
        return program_named(word) && next && is_flag(next);
    const bench_flag found = flag_in(word);
    const char *value = found.value ? found.value : next ? next : "";
    const int field = find_field(found.name);
    if (field == KEY_OP && !same_word(found.name, "function"))
        return strchr(value, '_') && find_key_word(KEY_OP, value) < 0;
    if (field == KEY_PRECISION && same_word(found.name, "precision"))
        return strstr(value, "_r") || strstr(value, "_c");
    if (field == NO_FIELD)
        return is_idle(found.name) || is_special(found.name);
    return field >= FIRST_SHORTHAND_KEY || !same_word(found.name, case_keys[field].name);
}

static void read_special(const char *name, const char *value, draft *call) {
    if (!strcmp(name, "grouped_gemm"))
        call->text[KEY_OP] = "a grouped product";
    if (!strcmp(name, "math_mode") && !strcmp(value, "1"))
        call->text[FIELD_COMPUTE] = "xf32";
    if (!strcmp(name, "scaleA") && (!strcmp(value, "2") || !strcmp(value, "v")))
        call->text[KEY_SCALE] = "line";
    else if (!strcmp(name, "scaleA") && strchr("3456789", *value))
        call->text[FIELD_ACTIVATION] = "AMD's block scales";
}

// Both programs raise a leading dimension that is too small, and have these defaults.
static draft bench_defaults(void) {
    return (draft){.text = {[KEY_PRECISION] = "f32", [KEY_UPLO] = "U", [KEY_ALPHA] = "1", [KEY_BETA] = "0"},
                   .raises_leading_dimensions = true};
}

static void fill_sizes(draft *call) {
    const bool has_k = !call->text[KEY_OP] || strncmp(call->text[KEY_OP], "trsm", strlen("trsm")) != 0;
    for (key_id key = KEY_M; key <= (has_k ? KEY_K : KEY_N); key++)
        if (!call->text[key]) {
            call->text[key] = "128";
            call->assumed |= 1U << ASSUMED_DEFAULT_SIZE;
        }
}

string_list read_bench_flags(string_list words, sighting *seen) {
    draft call = bench_defaults();
    string_list others = {0};
    for (size_t at = 0; at < words.count; at++) {
        const char *word = words.items[at], *program = is_flag(word) ? NULL : program_named(word);
        bench_flag found = is_flag(word) ? flag_in(word) : (bench_flag){0};
        const int field = *found.name ? find_field(found.name) : NO_FIELD;
        if (program == programs[1])
            call.text[KEY_PRECISION] = "f16";
        if (field == KEY_CALLS || (field == NO_FIELD && !is_idle(found.name) && !is_special(found.name))) {
            if (!program)
                APPEND(others, word);
            continue;
        }
        if (!found.value && at + 1 < words.count && !is_flag(words.items[at + 1]))
            found.value = words.items[++at];
        if (field == NO_FIELD)
            read_special(found.name, found.value ? found.value : "1", &call);
        else
            call.text[field] = found.value ? found.value : field == KEY_BIAS ? "true" : "";
    }
    fill_sizes(&call);
    resolve_draft(&call, seen);
    return others;
}

// `sort | uniq -c` puts a count before each line, and a script may break one with backslashes.
bool read_bench_line(source *from, sighting *seen) {
    static const char gaps[] = " \t\"'\\";
    line_reader *line = &from->lines;
    char *start = NULL;
    for (size_t i = 0; i < COUNT_OF(programs) && !start; i++)
        start = strstr(line->text, programs[i]);
    if (!start)
        return false;
    while (line->text[line->length - 1] == '\\' && extend_line(line)) {
    }
    start[strcspn(start, ">|;#")] = '\0';
    string_list words = {0};
    for (char *rest = NULL, *word = strtok_r(start, gaps, &rest); word; word = strtok_r(NULL, gaps, &rest))
        APPEND(words, word);
    if (words.count < 2 || !is_flag(words.items[1]))
        return !cannot_read(seen, "it names %.40s, but has no flags", start);
    char *end = NULL;
    const long long count = strtoll(line->text, &end, 10);
    if (count > 0 && isblank((unsigned char)*end))
        seen->test.calls = count < LARGEST_WHOLE ? count : LARGEST_WHOLE;
    read_bench_flags(words, seen);
    return true;
}
