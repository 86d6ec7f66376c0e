// The table of flags, and how each reads its value.
#include "options.h"

#include "config/suite.h"
#include "config/thresholds.h"
#include "device/architecture.h"
#include "support/memory.h"
#include "variants/plugin_source.h"

#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_TIMEOUT_S = 1000000 };

options default_options(void) {
    return (options){.overrides = adopt_json(cJSON_CreateObject()),
                     .settings = {.timeout_s = DEFAULT_TIMEOUT_S,
                                  .compile_timeout_s = DEFAULT_COMPILE_TIMEOUT_S,
                                  .seed = DEFAULT_SEED},
                     .max_slowdown = NAN};
}

// ---- General setters ----

static void *field(options *of, const flag *self) { return (char *)of + self->offset; }

static const char *set_true(options *into, const flag *self, const char *value __attribute__((unused))) {
    *(bool *)field(into, self) = true;
    return NULL;
}

static const char *set_text(options *into, const flag *self, const char *value) {
    const char **text = field(into, self);
    if (*text)
        return "only one value, but the flag was given twice";
    *text = value;
    return NULL;
}

static const char *add_path(options *into, const flag *self, const char *value) {
    APPEND(*(string_list *)field(into, self), value);
    return NULL;
}

static const char *add_globs(options *into, const flag *self, const char *value) {
    append_all(field(into, self), split_globs(value));
    return NULL;
}

// The value is one of those in the flag's argument, which lists them in the order of their enumeration.
static const char *set_word(options *into, const flag *self, const char *value) {
    string_list words = split(self->argument, "|");
    for (size_t i = 0; i < words.count; i++)
        if (same_word(value, words.items[i])) {
            *(int *)field(into, self) = (int)i;
            return NULL;
        }
    return self->argument;
}

// ---- What a config could say, left for the config reader to judge ----

static cJSON *override_list(options *of, const char *key) {
    cJSON *list = cJSON_GetObjectItemCaseSensitive(of->overrides, key);
    return list ? list : cJSON_AddArrayToObject(of->overrides, key);
}

static const char *add_override(options *into, const flag *self, const char *value) {
    string_list parts = split(value, ",");
    cJSON *list = override_list(into, self->name);
    for (size_t i = 0; i < parts.count; i++) {
        if (i > 0 && parts.items[i][0] == '0' && isdigit((unsigned char)parts.items[i][1]))
            return "numbers without thousands separators, since commas separate the values of a list";
        cJSON_AddItemToArray(list, cJSON_CreateString(parts.items[i]));
    }
    return NULL;
}

static const char *add_names(options *into, const flag *self, const char *value) {
    const string_list globs = split_globs(value);
    cJSON *list = override_list(into, strcmp(self->name, "variant") == 0 ? "variants" : self->name);
    for (size_t i = 0; i < globs.count; i++)
        cJSON_AddItemToArray(list, cJSON_CreateString(globs.items[i]));
    return NULL;
}

static const char *add_thresholds(options *into, const flag *self, const char *value) {
    json_source source;
    error ignored;
    if (json_parse(self->name, value, strlen(value), NULL, &source, &ignored))
        return "a rule in JSON, such as '{\"min_speedup\": 1.2}'";
    FOR_EACH_VALUE(rule, source.root) {
        cJSON_AddItemToArray(override_list(into, self->name), cJSON_Duplicate(rule, true));
    }
    return NULL;
}

// ---- Particular setters ----

static bool parse_whole(const char *text, int least, int most, int *whole) {
    double number = 0;
    bool valid =
        parse_number(text, NULL, &number) && number >= least && number <= most && number == floor(number);
    *whole = valid ? (int)number : 0;
    return valid;
}

static const char *set_device(options *into, const flag *self, const char *value) {
    cJSON_DeleteItemFromObject(into->overrides, self->name);
    cJSON_AddStringToObject(into->overrides, self->name, value);
    return parse_device(value, &into->settings) ? NULL : self->argument;
}

static const char *set_peer(options *into, const flag *self, const char *value) {
    const string_list names = split(self->argument, "|");
    into->peer = NULL;
    for (size_t i = 0; i < names.count; i++)
        if (same_word(value, names.items[i]))
            into->peer = names.items[i];
    return into->peer ? NULL : self->argument;
}

static const char *add_plugin(options *into, const flag *self __attribute__((unused)), const char *value) {
    APPEND(into->plugin_arguments, value);
    APPEND(into->plugins, plugin_source_of(value).path);
    return NULL;
}

static const char *set_label(options *into, const flag *self, const char *value) {
    return value[strspn(value, " ")] && strcmp(printable(value), value) == 0 ? set_text(into, self, value)
                                                                             : "one line of text in UTF-8";
}

static const char *set_timing(options *into, const flag *self, const char *value) {
    into->chose_timing = true;
    return set_word(into, self, value);
}

static const char *set_architecture(options *into, const flag *self, const char *value) {
    const char *digits = strncasecmp(value, "sm_", 3) == 0 ? value + 3 : value;
    int *architecture = field(into, self);
    return parse_whole(digits, 1, INT_MAX, architecture) && architecture_shared_bytes(*architecture)
               ? NULL
               : format("a known compute capability times ten (%s)", known_architectures());
}

static const char *set_key_number(options *into, const flag *self, const char *value) {
    char *end = NULL;
    errno = 0;
    *(uint64_t *)field(into, self) = strtoull(value, &end, 10);
    return isdigit((unsigned char)*value) && !*end && !errno ? NULL : "a whole number below 2^64";
}

static const char *set_timeout(options *into, const flag *self, const char *value) {
    double *seconds = field(into, self);
    bool valid = parse_number(value, NULL, seconds) || parse_number(value, "s", seconds);
    return valid && *seconds > 0 && *seconds <= LONGEST_TIMEOUT_S ? NULL
                                                                  : "seconds, above 0 and at most a million";
}

static const char *set_percentage(options *into, const flag *self, const char *value) {
    return parse_percentage(value, field(into, self)) ? NULL : "a percentage with its sign, such as 5%";
}

static const char *set_shard(options *into, const flag *self, const char *value) {
    string_list parts = split(value, "/");
    bool valid = parts.count == 2 && parse_whole(parts.items[1], 1, MOST_SHARDS, &into->shard_count) &&
                 parse_whole(parts.items[0], 1, into->shard_count, &into->shard_index);
    return valid ? NULL : format("%s, with I from 1 to N and N at most %d", self->argument, MOST_SHARDS);
}

// ---- The table ----

#define FIELD(name) offsetof(options, name)

static const flag fixed_flags[] = {
    {"thresholds", "JSON", FLAGS_CASE, "a rule or a list of rules, as in a config", add_thresholds, 0},
    {"variant", "GLOB[,GLOB]", FLAGS_SELECTION, "the variants to run, instead of the config's", add_names, 0},
    {"plan", "GLOB[,GLOB]", FLAGS_SELECTION, "plans to run as variants, instead of the config's", add_globs,
     FIELD(plans)},
    {"shortlist", NULL, FLAGS_SELECTION, "of those plans, only the ones that tune would time", set_true,
     FIELD(shortlist)},
    {"case", "GLOB[,GLOB]", FLAGS_SELECTION, "only cases whose id matches", add_globs, FIELD(case_globs)},
    {"require", "GLOB[,GLOB]", FLAGS_SELECTION, "exit 4 if such a variant is skipped", add_names, 0},
    {"peer", "cublas|cublaslt|openblas", FLAGS_SELECTION,
     "the library to measure against, wherever it has the call", set_peer, 0},
    {"no-peer", NULL, FLAGS_SELECTION, "do not add a library to measure against", set_true, FIELD(no_peer)},
    {"shard", "I/N", FLAGS_SELECTION, "part I, from 1, of N parts of about equal duration", set_shard, 0},
    {"plugin", "PLUGIN", FLAGS_PLUGIN, "[NAME=]FILE: a .so or .py file with more variants; may be repeated",
     add_plugin, 0},
    {"python", "FILE", FLAGS_PLUGIN, "the Python that runs .py plug-ins; python3 by default", set_text,
     FIELD(python)},
    {"compile-timeout", "SECONDS", FLAGS_PLUGIN, "for Python's imports and first calls; 300 by default",
     set_timeout, FIELD(settings.compile_timeout_s)},
    {"device", "auto|cuda[:N]|host", FLAGS_DEVICE, "auto takes the first GPU, or else the host", set_device,
     0},
    {"as-arch", "75|80|86|89|90|100|120", FLAGS_DEVICE, "choose kernels as on that GPU generation",
     set_architecture, FIELD(settings.as_architecture)},
    {"seed", "N", FLAGS_DEVICE, "of the data; 1 by default", set_key_number, FIELD(settings.seed)},
    {"inputs-key", "N", FLAGS_METHOD, "give calls the inputs on which a row failed; random by default",
     set_key_number, FIELD(settings.inputs_key)},
    {"check", "auto|full|fast", FLAGS_METHOD, "every element, or panels and projections", set_word,
     FIELD(settings.check)},
    {"timing", "cold|hot|sustained|none", FLAGS_METHOD, "the config's, or else cold", set_timing,
     FIELD(settings.timing)},
    {"timeout", "SECONDS", FLAGS_METHOD, "for each call; 60 by default", set_timeout,
     FIELD(settings.timeout_s)},
    {"tuning", "FILE", FLAGS_METHOD, "choose plans by this file from tune; TILEMARK_TUNING by default",
     set_text, FIELD(tuning)},
    {"profile", NULL, FLAGS_METHOD, "one plain call in an NVTX range, for a profiler", set_true,
     FIELD(settings.profile)},
    {"dry-run", NULL, FLAGS_RUN, "list the cases and their variants, and run nothing", set_true,
     FIELD(dry_run)},
    {"resume", "RESULT", FLAGS_RUN, "run only what a stopped run had left", set_text, FIELD(resume)},
    {"label", "TEXT", FLAGS_RUN, "what the result is called, such as a commit or a machine", set_label,
     FIELD(label)},
    {"against", "NAME", FLAGS_RUN, "judge each variant against its namesake from --plugin NAME=FILE",
     set_text, FIELD(against)},
    {"baseline", "RESULT", FLAGS_GATE, "an earlier result; several are pooled", add_path, FIELD(baselines)},
    {"max-slowdown", "PERCENT%", FLAGS_GATE, "for cases without their own; 5% by default", set_percentage,
     FIELD(max_slowdown)},
    {"relative-to", "VARIANT", FLAGS_GATE, "compare speed-ups over it, not times", set_text,
     FIELD(relative_to)},
    {"label", "TEXT", FLAGS_MERGE, "what the joined result is called; the parts' labels by default",
     set_label, FIELD(label)},
    {"allow-mixed", NULL, FLAGS_MERGE,
     "join parts that were measured in different conditions, and record each", set_true, FIELD(allows_mixed)},
    {"out", "FILE", FLAGS_TUNE, "the tuning file to write", set_text, FIELD(tuning_out)},
    {"from", "RESULT", FLAGS_TUNE, "fit to a saved result's plans, and run nothing; may be repeated",
     add_path, FIELD(timed_results)},
    {"constants-only", NULL, FLAGS_TUNE, "leave out each case's winner", set_true, FIELD(constants_only)},
    {"plans", NULL, FLAGS_LIST, "only the name of every plan, for --plan", set_true, FIELD(list_plans)},
    {"out", "FILE", FLAGS_CONFIG_OUT, "the config to write; \"-\" is standard output", set_text,
     FIELD(config_out)},
    {"report", "FILE", FLAGS_EXEC, "the calls taken and passed on, with reasons, as JSON", set_text,
     FIELD(calls_report)},
    {"all", NULL, FLAGS_EXEC, "also take the calls that are not expected to be faster", set_true,
     FIELD(takes_all)},
};

static const char *key_argument(key_id key) {
    static const char *const names[] = {
        [KIND_WHOLE] = "N", [KIND_SCALAR] = "NUMBER", [KIND_SHAPE] = "MxN[xK]"};
    return case_keys[key].kind == KIND_WORD ? join(key_words(key), "|") : names[case_keys[key].kind];
}

flag_list all_flags(void) {
    flag_list flags = {0};
    for (key_id key = 0; key < KEY_COUNT; key++)
        APPEND(flags, (flag){case_keys[key].name, key_argument(key), FLAGS_CASE, case_keys[key].help,
                             add_override, 0});
    for (size_t i = 0; i < COUNT_OF(fixed_flags); i++)
        APPEND(flags, fixed_flags[i]);
    for (format_id id = 0; id < FORMAT_COUNT; id++)
        APPEND(flags, (flag){output_formats[id].name, "FILE",
                             id < FIRST_ROW_FORMAT ? FLAGS_OUTPUT : FLAGS_ROW_OUTPUT, output_formats[id].help,
                             set_text, FIELD(outputs.of) + id * sizeof(const char *)});
    APPEND(flags, (flag){"chart", "KIND[/OP[/PRECISION]]", FLAGS_ROW_OUTPUT,
                         "for --svg: size, speedup, devices, error, roofline or ragged", set_text,
                         FIELD(outputs.chart_name)});
    return flags;
}
