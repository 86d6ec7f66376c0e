// One entry of a config's `cases`, with its lists multiplied out.
#include "grid.h"

#include "resolve.h"
#include "support/memory.h"

#include <math.h>

// Whether a value for `key` gives `target` its value.
static bool sets(key_id key, key_id target) {
    key_id first = case_keys[key].stands_for;
    return key == target || (first && target >= first && target < first + 3);
}

// Whether `inner` sets everything that `outer` does.
static bool replaces(key_id inner, key_id outer) {
    key_id first = case_keys[outer].stands_for;
    return sets(inner, outer) || (first && case_keys[inner].stands_for == first);
}

exit_code read_layer(const json_source *source, const cJSON *object, layer *read, error *err) {
    *read = (layer){.source = source, .object = object};
    for (key_id key = 0; key < KEY_COUNT; key++) {
        read->keys[key] = json_member(object, case_keys[key].name);
        for (key_id other = 0; read->keys[key] && other < key; other++)
            if (read->keys[other] && replaces(key, other))
                return json_fail(source, read->keys[key], err,
                                 "\"%s\" and \"%s\" set the same thing; keep one", case_keys[key].name,
                                 case_keys[other].name);
    }
    const cJSON *node = json_member(object, "cover");
    double strength = 0;
    if (node && !(read_number(node, NULL, &strength) && strength >= 1 && strength <= MOST_STRENGTH &&
                  strength == floor(strength)))
        return json_fail(source, node, err,
                         "expected 1, 2 or 3: the number of keys whose values are combined");
    read->cover = (int)strength;
    return EXIT_PASSED;
}

// The layer whose value for the key holds, or NULL.
static const layer *deciding_layer(const layer *const layers[], int layer_count, key_id key) {
    for (int i = layer_count - 1; i >= 0; i--) {
        if (layers[i]->keys[key])
            return layers[i];
        for (key_id shorthand = FIRST_SHORTHAND_KEY; shorthand < KEY_COUNT; shorthand++)
            if (layers[i]->keys[shorthand] && replaces(shorthand, key))
                return NULL;
    }
    return NULL;
}

static exit_code read_axis(const layer *from, key_id key, int64_t block_size, value_list *values,
                           error *err) {
    return read_values(from->source, from->keys[key], key, block_size, values, err);
}

// The axis that gives a key its value: its own, or else a shorthand's.
static const axis *axis_of(const grid *from, key_id key) {
    for (size_t i = from->axes.count; i-- > 0;)
        if (sets(from->axes.items[i].key, key))
            return &from->axes.items[i];
    return NULL;
}

static exit_code check_sizes(const grid *made, const layer *entry, error *err) {
    for (key_id key = KEY_M; key <= KEY_K; key++) {
        const axis *sizes = axis_of(made, key);
        if (!key_applies(key, made->op))
            continue;
        if (!sizes && !made->cover)
            return json_fail(entry->source, entry->object, err, "%s needs \"%s\", \"size\" or \"shapes\"",
                             operations[made->op].name, case_keys[key].name);
        for (size_t i = 0; sizes && sizes->key == KEY_SHAPES && i < sizes->values.count; i++)
            if (sizes->values.items[i].shape[key - KEY_M] == NO_SIZE)
                return json_fail(sizes->from->source, sizes->from->keys[KEY_SHAPES], err,
                                 "a %s shape needs three sizes: m, n and k", operations[made->op].name);
    }
    return EXIT_PASSED;
}

static exit_code make_grid(const layer *const layers[], int64_t block_size, grid *made, error *err) {
    // Shorthand comes first, so that a plain key from an inner layer can override a part of it.
    for (int i = 0; i < KEY_COUNT; i++) {
        axis next = {.key = (FIRST_SHORTHAND_KEY + i) % KEY_COUNT};
        next.from = deciding_layer(layers, LAYER_COUNT, next.key);
        if (!next.from || next.key == KEY_OP || next.key == KEY_BLOCK_SIZE)
            continue;
        TRY(read_axis(next.from, next.key, block_size, &next.values, err));
        if (!key_applies(next.key, made->op))
            continue;
        APPEND(made->axes, next);
        if (made->case_count <= MOST_CASES)
            made->case_count *= next.values.count;
    }
    const int strength = layers[layers[LAYER_ENTRY]->cover ? LAYER_ENTRY : LAYER_DEFAULTS]->cover;
    if (strength && made->case_count <= MOST_CASES) {
        bool is_set[RESOLVED_KEY_COUNT];
        for (key_id key = 0; key < RESOLVED_KEY_COUNT; key++)
            is_set[key] = axis_of(made, key) != NULL;
        made->cover = make_cover(made->op, is_set, strength);
        made->case_count *= made->cover->case_count;
    }
    return check_sizes(made, layers[LAYER_ENTRY], err);
}

static bool any_has(value_list ops, key_id key) {
    for (size_t i = 0; i < ops.count; i++)
        if (key_applies(key, (tilemark_op)ops.items[i].whole))
            return true;
    return false;
}

// Defaults and flags serve many entries, but a key in the entry itself must suit the operation written there.
static exit_code check_keys_apply(const layer *const layers[], error *err) {
    const layer *entry = layers[LAYER_ENTRY], *written = deciding_layer(layers, LAYER_FLAGS, KEY_OP);
    value_list ops = {0}, shapes = {0};
    if (!written)
        return EXIT_PASSED;
    TRY(read_axis(written, KEY_OP, 0, &ops, err));
    const char *name = operations[ops.items[0].whole].name;
    for (key_id key = 0; key < KEY_COUNT; key++)
        if (entry->keys[key] && !any_has(ops, key))
            return json_fail(entry->source, entry->keys[key], err, "%s has no \"%s\"; remove it", name,
                             case_keys[key].name);
    if (entry->keys[KEY_SHAPES] && !any_has(ops, KEY_K))
        TRY(read_axis(entry, KEY_SHAPES, DEFAULT_BLOCK_SIZE, &shapes, err));
    for (size_t i = 0; i < shapes.count; i++)
        if (shapes.items[i].shape[2] != NO_SIZE)
            return json_fail(entry->source, entry->keys[KEY_SHAPES], err, "a %s shape has two sizes: m and n",
                             name);
    return EXIT_PASSED;
}

exit_code entry_operations(const layer *const layers[LAYER_COUNT], value_list *ops, error *err) {
    const layer *entry = layers[LAYER_ENTRY], *written = deciding_layer(layers, LAYER_FLAGS, KEY_OP),
                *deciding = deciding_layer(layers, LAYER_COUNT, KEY_OP);
    if (!deciding)
        return json_fail(entry->source, entry->object, err, "%s is missing; choose from %s",
                         entry->source->text ? "\"op\"" : "-f", join(key_words(KEY_OP), ", "));
    value_list wanted = {0}, own = {0};
    TRY(read_axis(deciding, KEY_OP, 0, &wanted, err));
    TRY(read_axis(written ? written : deciding, KEY_OP, 0, &own, err));
    *ops = (value_list){0};
    for (size_t i = 0; i < own.count; i++)
        for (size_t j = 0; j < wanted.count; j++)
            if (own.items[i].whole == wanted.items[j].whole) {
                APPEND(*ops, own.items[i]);
                break;
            }
    return EXIT_PASSED;
}

exit_code add_grids(const layer *const layers[LAYER_COUNT], value_list ops, const struct request *request,
                    grid_list *grids, error *err) {
    const layer *entry = layers[LAYER_ENTRY],
                *block_from = deciding_layer(layers, LAYER_COUNT, KEY_BLOCK_SIZE);
    value_list block_sizes = {&(key_value){.whole = DEFAULT_BLOCK_SIZE}, 1};
    if (block_from)
        TRY(read_axis(block_from, KEY_BLOCK_SIZE, 0, &block_sizes, err));
    TRY(check_keys_apply(layers, err));

    for (size_t i = 0; i < ops.count * block_sizes.count; i++) {
        grid made = {
            .op = (tilemark_op)ops.items[i / block_sizes.count].whole, .case_count = 1, .request = request};
        TRY(make_grid(layers, block_sizes.items[i % block_sizes.count].whole, &made, err));
        APPEND(*grids, made);
        grids->case_count += made.case_count;
        if (grids->case_count > MOST_CASES)
            return json_fail(entry->source, entry->object, err,
                             "the lists multiply out to more than the limit of a million cases");
    }
    return EXIT_PASSED;
}

static bool is_from_flags(const axis *given) { return given && !given->from->source->text; }

exit_code grid_case(const grid *from, size_t index, test_case *test, bool *is_left_out, error *err) {
    *is_left_out = false;
    *test = default_case(from->op);
    int64_t pad = 0;
    size_t stride = from->case_count;
    for (size_t i = 0; i < from->axes.count; i++) {
        const axis *next = &from->axes.items[i];
        stride /= next->values.count;
        key_value value = next->values.items[index / stride % next->values.count];
        set_key(test, next->key, value);
        pad = next->key == KEY_PAD ? value.whole : pad;
    }
    if (from->cover)
        apply_cover(from->cover, index % stride, test);
    for (int i = 0; i < operations[from->op].operands; i++) {
        const axis *given = axis_of(from, KEY_LDA + i);
        const int64_t padding = given ? pad : get_key(test, KEY_LDA + i).whole;
        if (!given || given->key == KEY_PAD)
            set_key(test, KEY_LDA + i,
                    (key_value){.whole = tight_leading_dimension(&test->problem, (operand)i) + padding});
    }
    if (from->cover)
        apply_cover_strides(from->cover, index % stride, test);
    resolve_case(test);

    const case_fault fault = find_case_fault(test, axis_of(from, KEY_SCALE));
    if (!fault.message)
        return EXIT_PASSED;
    const axis *source = axis_of(from, fault.culprit), *precision_source = axis_of(from, KEY_PRECISION);
    *is_left_out =
        fault.is_of_precision &&
        (precision_source ? is_from_flags(precision_source) && !is_from_flags(source) : from->cover != NULL);
    if (!source)
        return fail(err, EXIT_BAD_INPUT, "%s, in %s", fault.message, test->id);
    return json_fail(source->from->source, source->from->keys[source->key], err, "%s, in %s", fault.message,
                     test->id);
}
