// Prints the program's tables as JSON. The build makes the man page, the completion and the schema from them.
#include "charts/chart.h"
#include "config/lineup.h"
#include "config/shipped.h"
#include "help.h"
#include "notice.h"
#include "support/memory.h"
#include "variants/catalog.h"

#include <stdlib.h>

static cJSON *add_entry(cJSON *list, const char *name, const char *help) {
    cJSON *entry = cJSON_CreateObject();
    cJSON_AddItemToArray(list, entry);
    cJSON_AddStringToObject(entry, "name", name);
    cJSON_AddStringToObject(entry, "help", help);
    return entry;
}

static void add_commands(cJSON *list) {
    for (const command *next = commands; next < commands + command_count; next++) {
        cJSON *entry = add_entry(list, next->name, next->summary);
        cJSON_AddStringToObject(entry, "operands", next->operands);
        cJSON_AddNumberToObject(entry, "groups", next->groups);
    }
}

static void add_flags(cJSON *list) {
    flag_list flags = all_flags();
    FOR_EACH_ITEM (const flag, next, flags) {
        cJSON *entry = add_entry(list, as_flag(next->name), next->help);
        cJSON_AddStringToObject(entry, "argument", next->argument ? next->argument : "");
        cJSON_AddNumberToObject(entry, "groups", next->group);
        json_add_strings(entry, "aliases", flag_aliases(next));
    }
}

static void add_sections(cJSON *list) {
    for (const help_section *next = help_sections; next < help_sections + HELP_SECTION_COUNT; next++)
        cJSON_AddNumberToObject(add_entry(list, next->title, ""), "groups", next->groups);
}

static void add_keys(cJSON *list) {
    static const char *const kinds[] = {
        [KIND_WORD] = "word", [KIND_WHOLE] = "whole", [KIND_SCALAR] = "scalar", [KIND_SHAPE] = "shape"};
    for (key_id key = 0; key < KEY_COUNT; key++) {
        const case_key *from = &case_keys[key];
        cJSON *entry = add_entry(list, from->name, from->help);
        cJSON_AddStringToObject(entry, "kind", kinds[from->kind]);
        cJSON_AddNumberToObject(entry, "least", from->initial);
        json_add_strings(entry, "words", key_words(key));
        json_add_strings(entry, "synonyms", key_synonyms(key));
        string_list ops = {0}, parts = {0};
        for (int op = 0; op < operation_count; op++)
            if (key_applies(key, (tilemark_op)op))
                APPEND(ops, operations[op].name);
        for (int i = 0; from->stands_for && i < 3; i++)
            APPEND(parts, case_keys[from->stands_for + i].name);
        json_add_strings(entry, "operations", ops);
        json_add_strings(entry, "stands_for", parts);
    }
}

int main(void) {
    variant_list catalog;
    error err = {0};
    if (catalog_load((string_list){0}, 0, &catalog, &err)) {
        notice(err.message);
        return EXIT_FAILURE;
    }
    cJSON *tables = adopt_json(cJSON_CreateObject());
    add_commands(cJSON_AddArrayToObject(tables, "commands"));
    add_flags(cJSON_AddArrayToObject(tables, "flags"));
    add_sections(cJSON_AddArrayToObject(tables, "sections"));
    add_keys(cJSON_AddArrayToObject(tables, "keys"));
    json_add_strings(tables, "exit_codes", (string_list){(const char **)exit_meanings, EXIT_CODE_COUNT});
    json_add_strings(tables, "variants", variant_names(catalog));
    json_add_strings(tables, "configs", shipped_configs());
    json_add_strings(tables, "charts", all_chart_ids());
    puts(json_display(tables));
    release_memory();
    return EXIT_SUCCESS;
}
