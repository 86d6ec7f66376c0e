// What results are called where several stand together.
#include "names.h"

#include "results/query.h"
#include "support/json.h"
#include "support/memory.h"
#include "support/paths.h"

#include <string.h>

enum { SHORT_COMMIT = 7, WHOLE_COMMIT = 40, MOST_PATH_PARTS = 8 };

typedef const char *(*trait)(const result *of);

const char *timing_method(const result *of) {
    const cJSON *architecture = json_member(of->method, "as_arch");
    const char *timing = json_text(of->method, "timing");
    return cJSON_IsNumber(architecture) ? format("%s as sm_%s", timing, json_display(architecture)) : timing;
}

static const char *commit_of(const result *of) { return json_text(of->software, "commit"); }
static const char *path_of(const result *of) { return of->path ? of->path : ""; }

static const char *abbreviated(const char *commit) {
    return commit[strspn(commit, "0123456789abcdef")] ? commit : format("%.*s", SHORT_COMMIT, commit);
}

static const char *short_commit(const result *of) { return abbreviated(commit_of(of)); }
static const char *label_of(const result *of) { return of->label ? without_absolute_paths(of->label) : ""; }

// A shorter run of digits may be a date or a job's number.
static const char *short_label(const result *of) {
    const char *label = label_of(of);
    return strlen(label) >= WHOLE_COMMIT ? abbreviated(label) : label;
}

static const char *without_maker(const result *of) {
    static const char maker[] = "NVIDIA ";
    const char *name = device_name(of);
    return strncmp(name, maker, strlen(maker)) == 0 ? name + strlen(maker) : name;
}

// "H100", of "NVIDIA H100 80GB HBM3".
static const char *model_of(const result *of) {
    string_list words = split(without_maker(of), " ");
    for (size_t i = 1; i < words.count; i++)
        if (glob_matches("[0-9]*GB", words.items[i]))
            words.count = i;
    return join(words, " ");
}

static const char **traits_of(const result *results, size_t count, trait get) {
    const char **texts = allocate(count, sizeof *texts);
    for (size_t i = 0; i < count; i++)
        texts[i] = get(&results[i]);
    return texts;
}

static size_t distinct_count(const char **texts, size_t count) {
    lookup seen = {0};
    for (size_t i = 0; i < count; i++)
        lookup_slot(&seen, texts[i]);
    return seen.count;
}

static bool tells_apart(const char **texts, size_t count) {
    return distinct_count(texts, count) == count && !contains((string_list){texts, count}, "");
}

// The shortest ends of the paths that are as distinct as the paths.
static const char **path_ends(const result *results, size_t count) {
    const char **ends = allocate(count, sizeof *ends);
    const size_t wanted = distinct_count(traits_of(results, count, path_of), count);
    for (size_t parts = 1; parts <= MOST_PATH_PARTS; parts++) {
        for (size_t i = 0; i < count; i++)
            ends[i] = path_tail(path_of(&results[i]), parts);
        if (distinct_count(ends, count) == wanted)
            break;
    }
    return ends;
}

const char **result_places(const result *results, size_t count) {
    const char **places = path_ends(results, count);
    for (size_t i = 0; i < count; i++)
        if (*path_of(&results[i]) != '/')
            places[i] = path_of(&results[i]);
    return places;
}

// For results that share a label or a device. NULL if even their paths do not tell them apart.
static const char **distinctions(const result *alike, size_t count) {
    static const trait traits[] = {model_of, without_maker, short_commit, commit_of, timing_method};
    for (size_t i = 0; i < COUNT_OF(traits); i++) {
        const char **texts = traits_of(alike, count, traits[i]);
        if (tells_apart(texts, count))
            return texts;
    }
    const char **ends = path_ends(alike, count);
    return tells_apart(ends, count) ? ends : NULL;
}

// The brief texts, unless they make results look alike that the full ones do not.
static const char **briefest(const result *results, size_t count, trait brief, trait full) {
    const char **few = traits_of(results, count, brief), **more = traits_of(results, count, full);
    return distinct_count(few, count) < distinct_count(more, count) ? more : few;
}

static const char **plain_names(const result *results, size_t count) {
    const char **devices = briefest(results, count, model_of, without_maker),
               **names = briefest(results, count, short_label, label_of);
    // Beside a label, a device that all share would read as if only one had run on it.
    const bool needs_more = distinct_count(devices, count) == 1 && distinct_count(names, count) > 1;
    const char **others = needs_more ? distinctions(results, count) : NULL;
    for (size_t i = 0; i < count; i++)
        if (!*names[i])
            names[i] = others ? others[i] : devices[i];
    return names;
}

const char **result_names(const result *results, size_t count) {
    const char **plain = plain_names(results, count), **names = allocate(count, sizeof *names);
    result *alike = allocate(count, sizeof *alike);
    size_t *members = allocate(count, sizeof *members);
    for (size_t first = 0; first < count; first++) {
        size_t size = 0;
        for (size_t i = first; i < count; i++)
            if (!names[i] && strcmp(plain[i], plain[first]) == 0) {
                alike[size] = results[i];
                members[size++] = i;
            }
        const char **texts = size > 1 ? distinctions(alike, size) : NULL;
        for (size_t i = 0; i < size; i++)
            if (texts) // What all the results share need not be said.
                names[members[i]] = size == count ? texts[i] : format("%s (%s)", plain[first], texts[i]);
            else
                names[members[i]] =
                    size == 1 ? plain[first] : format("%s (%zu)", plain[first], members[i] + 1);
    }
    return names;
}

const char *exported_name(const result *results, size_t count, size_t index) {
    static const trait traits[] = {device_name, commit_of, path_of};
    for (size_t i = 0; i < COUNT_OF(traits); i++)
        if (distinct_count(traits_of(results, count, traits[i]), count) == count)
            return traits[i](&results[index]);
    return format("%s (%zu)", path_of(&results[index]), index + 1);
}
