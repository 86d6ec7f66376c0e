// Many results in the order of time, with no more of each row than a trend needs.
#include "history.h"

#include "names.h"
#include "results/query.h"
#include "support/json.h"
#include "support/memory.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int earliest_first(const void *left, const void *right) {
    const excerpt *a = left, *b = right;
    if (a->time_s != b->time_s)
        return a->time_s < b->time_s ? -1 : 1;
    return strverscmp(a->entry.head.path, b->entry.head.path);
}

static void add_readings(result_history *all, excerpt *from, lookup *timelines, lookup *rows) {
    history_entry *entry = &from->entry;
    const char *name = format("%s, %s timing", device_name(&entry->head), timing_method(&entry->head));
    void **slot = lookup_slot(timelines, name);
    if (!*slot)
        APPEND(all->timelines, *slot = allocate(1, sizeof(timeline)));
    timeline *line = *slot;
    line->name = name;
    entry->line = line;
    entry->position = line->count;
    APPEND(*line, entry);
    all->result_count++;
    for (kept_row *row = from->rows; row < from->rows + from->row_count; row++) {
        // Each text has one copy, so its address stands for it.
        char key[64];
        snprintf(key, sizeof key, "%p %p %p", (void *)line, (const void *)row->case_id,
                 (const void *)row->variant);
        row_history *past = lookup_find(rows, key);
        if (!past) {
            APPEND(all->rows, past = allocate(1, sizeof *past));
            *past = (row_history){row->case_id, row->variant, line, NULL, 0};
            *lookup_slot(rows, copy_text(key)) = past;
        }
        row->read.from = entry;
        APPEND(*past, row->read);
    }
}

static const char *commit_key(const history_entry *of) {
    return row_key(of->head.name, json_text(of->head.software, "commit"));
}

// The suite, and the part of it that the flags chose. A shard's hashes change whenever the suite does.
static const char *part_key(const result *of) {
    cJSON *selection = adopt_json(cJSON_Duplicate(of->selection, true)),
          *shard = cJSON_GetObjectItem(selection, "shard");
    cJSON_DeleteItemFromObject(shard, "suite");
    cJSON_DeleteItemFromObject(shard, "thresholds");
    return cJSON_GetArraySize(selection) ? row_key(of->name, json_display(selection)) : of->name;
}

static void mark_superseded(timeline *line) {
    lookup later = {0};
    for (size_t i = line->count; i-- > 0;) {
        history_entry *entry = line->items[i];
        const char *part = part_key(&entry->head);
        entry->is_superseded = lookup_find(&later, entry->head.name) || lookup_find(&later, part);
        if (entry->head.complete)
            *lookup_slot(&later, part) = entry;
    }
}

// The commit is tilemark's own, so it names nothing where only a plug-in or a driver changes.
static void name_entries(timeline *line) {
    lookup shared_commits = {0}, commits = {0};
    for (size_t i = line->count; i-- > 0;) {
        history_entry *entry = line->items[i];
        if (lookup_find(&commits, commit_key(entry)))
            *lookup_slot(&shared_commits, commit_key(entry)) = entry;
        *lookup_slot(&commits, commit_key(entry)) = entry;
    }
    for (size_t i = 0; i < line->count; i++) {
        history_entry *entry = line->items[i];
        const char *commit = json_text(entry->head.software, "commit");
        const bool commit_serves = *commit && !lookup_find(&shared_commits, commit_key(entry));
        entry->name = *entry->head.label ? entry->head.label : commit_serves ? commit : entry->place;
    }
}

static void set_places(excerpt *files, size_t count) {
    result *heads = allocate(count, sizeof *heads);
    for (size_t i = 0; i < count; i++)
        heads[i] = files[i].entry.head;
    const char **places = result_places(heads, count);
    for (size_t i = 0; i < count; i++)
        files[i].entry.place = places[i];
}

static bool is_shard(const excerpt *of) { return json_member(of->entry.head.selection, "shard"); }

enum { READING_KEY_BYTES = 128 };

// No two measurements agree in all of these.
static const char *reading_key(const kept_row *row, char key[READING_KEY_BYTES]) {
    snprintf(key, READING_KEY_BYTES, "%p %p %a %a", (const void *)row->case_id, (const void *)row->variant,
             row->read.gflops, row->read.noise);
    return key;
}

// Which of the files are shards that another was merged from. Their outliers would otherwise count twice.
static const bool *merged_shards(const excerpt *files, size_t count) {
    bool *is_merged = allocate(count, sizeof *is_merged);
    lookup flags = {0};
    char key[READING_KEY_BYTES];
    for (size_t i = 0; i < count; i++) {
        const kept_row *row = files[i].rows, *end = row + files[i].row_count;
        while (row < end && isnan(row->read.gflops))
            row++;
        if (is_shard(&files[i]) && row < end)
            *lookup_slot(&flags, copy_text(reading_key(row, key))) = &is_merged[i];
    }
    for (const excerpt *file = files; flags.count && file < files + count; file++)
        for (size_t i = 0; !is_shard(file) && i < file->row_count; i++) {
            bool *flag = lookup_find(&flags, reading_key(&file->rows[i], key));
            if (flag && strcmp(files[flag - is_merged].entry.head.name, file->entry.head.name) == 0)
                *flag = true;
        }
    return is_merged;
}

static void add_notice(result_history *to, string_list places, const char *what) {
    if (places.count)
        APPEND(to->notices, format("%s%s: %s", places.items[0],
                                   places.count > 1 ? format(" and %zu more", places.count - 1) : "", what));
}

result_history read_history(string_list paths) {
    result_history all = {0};
    excerpt *files = allocate(paths.count, sizeof *files);
    long_list *scratch = new_long_list();
    lookup texts = {0}, timelines = {0}, rows = {0}, hashes = {0};
    size_t count = 0;
    FOR_EACH_ITEM (const char *, path, paths) {
        error fault;
        if (read_excerpt(*path, scratch, &texts, &files[count], &fault))
            APPEND(all.faults, copy_text(fault.message));
        else
            count++;
    }
    qsort(files, count, sizeof *files, earliest_first);
    set_places(files, count);

    const bool *is_merged = merged_shards(files, count);
    string_list copies = {0}, shards = {0}, undated = {0}, incomplete = {0}, mixed = {0};
    for (excerpt *file = files; file < files + count; file++) {
        if (is_merged[file - files]) {
            APPEND(shards, file->entry.place);
            continue;
        }
        void **original = lookup_slot(&hashes, format("%" PRIx64, file->hash));
        if (*original && isfinite(file->time_s)) {
            APPEND(copies, file->entry.place);
            continue;
        }
        *original = file;
        if (!isfinite(file->time_s))
            APPEND(undated, file->entry.place);
        if (!file->entry.head.complete)
            APPEND(incomplete, file->entry.place);
        if (file->entry.head.mixed)
            APPEND(mixed, file->entry.place);
        add_readings(&all, file, &timelines, &rows);
    }
    for (size_t i = 0; i < all.timelines.count; i++) {
        mark_superseded(all.timelines.items[i]);
        name_entries(all.timelines.items[i]);
    }
    add_notice(&all, copies, "a copy of another result, and so left out");
    add_notice(&all, shards, "a shard of a merged result, and so left out");
    add_notice(&all, undated, "no time in \"started\", and so put first, in the order of the files' names");
    add_notice(&all, incomplete, "incomplete, so only the rows that were finished count");
    add_notice(&all, mixed, "measured in parts whose conditions differ");
    return all;
}
