// Turns the table's probes into the factors of a covering array, and its rows into cases.
#include "cover.h"

#include "checker.h"
#include "random.h"
#include "support/memory.h"

_Static_assert((int)RESOLVED_KEY_COUNT <= (int)MOST_FACTORS, "every key can be a factor");

// Zero and one, which kernels treat apart, and numbers that no format holds. Real precisions drop the
// imaginary parts.
static const char SCALAR_PROBES[] = "1|0|0.7-0.9i -1.3+0.3i";

// Beyond this many multiply-adds, a case's batch and sizes fall in turn to the least of their classes. In
// half of the cases one size is spared.
static const double MOST_TERMS = 1 << 20;

// What a stride's probes stand for.
enum { USUAL_STRIDE, ODD_GAP, INTERLEAVED, SHARED };

static bool is_stride(key_id key) { return key >= KEY_STRIDE_A && key <= KEY_STRIDE_C; }

static bool suits(tilemark_op op, key_id key, key_value value) {
    if (is_stride(key))
        return value.whole != SHARED || key - KEY_STRIDE_A != operations[op].output;
    test_case test = default_case(op);
    set_key(&test, key, value);
    return !checker_declines(&test.problem, test.data);
}

static value_list read_class(key_id key, const char *text) {
    const string_list words = split(text, " ");
    cJSON *list = adopt_json(cJSON_CreateStringArray(words.items, (int)words.count));
    value_list members = {0};
    read_values(&(json_source){.name = "probes", .root = list}, list, key, 0, &members, &(error){0});
    return members;
}

static probed_key probe_key(tilemark_op op, key_id key) {
    const case_key *entry = &case_keys[key];
    const int least = entry->initial;
    const char *probes = entry->probes              ? entry->probes
                         : entry->kind == KIND_WORD ? join(key_words(key), "|")
                         : entry->kind == KIND_WHOLE
                             ? format("%d|%d %d %d", least, least + 1, least + 2, least + 3)
                             : SCALAR_PROBES;
    probed_key made = {.key = key};
    const string_list classes = split(probes, "|");
    for (size_t i = 0; i < classes.count; i++) {
        const value_list members = read_class(key, classes.items[i]);
        if (suits(op, key, members.items[0]))
            APPEND(made.classes, members);
    }
    return made;
}

// With alpha zero, a kernel need not look at anything else.
static covering_factor factor_of(const probed_key *probed) {
    covering_factor made = {(int)probed->classes.count, NO_LEVEL, case_keys[probed->key].restricted_by, 0};
    for (int level = 1; level < made.levels && probed->key == KEY_DATA; level++)
        made.kept_levels += !patterns[probed->classes.items[level].items[0].whole].gemm_only;
    for (int level = 0; level < made.levels && probed->key == KEY_ALPHA; level++)
        if (is_zero(probed->classes.items[level].items[0].scalar))
            made.masking_level = level;
    return made;
}

// A kernel with any set of restrictions meets a cover of its own. Those that leave fewer keys free have pairs
// at most, which halves the whole. So have the extras, for the plainest kernels and for those that take
// anything.
static covering_array cover_each_kind_of_kernel(const covering_factor *factors, int count, int strength) {
    enum { KINDS = ALL_BLAS_RESTRICTIONS + 1 };
    const int pairs = strength < 2 ? strength : 2;
    covering_goal goals[KINDS + 2] = {[KINDS] = {ALL_BLAS_RESTRICTIONS, pairs}, {0, pairs}};
    for (unsigned i = 0; i < KINDS; i++) {
        const unsigned set = ALL_BLAS_RESTRICTIONS - i; // Counting down meets every set before its subsets.
        goals[i] = (covering_goal){set | RESTRICTS_EXTRAS,
                                   set & (RESTRICTS_PLACEMENT | RESTRICTS_BATCHES) ? pairs : strength};
    }
    return cover_factors(factors, count, goals, KINDS + 2);
}

const cover *make_cover(tilemark_op op, const bool is_set[RESOLVED_KEY_COUNT], int strength) {
    cover *made = allocate(1, sizeof *made);
    covering_factor factors[MOST_FACTORS];
    made->case_count = 1;
    for (key_id key = KEY_OP + 1; key < RESOLVED_KEY_COUNT; key++) {
        if (is_set[key] || !key_applies(key, op))
            continue;
        const probed_key probed = probe_key(op, key);
        if (case_keys[key].is_covered_apart) {
            APPEND(made->apart, probed);
            made->case_count *= probed.classes.count;
        } else {
            factors[made->combined.count] = factor_of(&probed);
            APPEND(made->combined, probed);
        }
    }
    made->rows = cover_each_kind_of_kernel(factors, (int)made->combined.count, strength);
    made->case_count *= made->rows.count;
    return made;
}

// A precision takes what it can of a probe. Strides wait for the leading dimensions.
static void set_probe(test_case *test, key_id key, key_value value) {
    const precision *type = &precisions[test->problem.precision];
    if (case_keys[key].kind == KIND_SCALAR && type->parts == 1)
        value.scalar.imag = 0;
    if (case_keys[key].kind == KIND_SCALAR && is_integer(type) &&
        value.scalar.real != rint(value.scalar.real))
        value.scalar.real = rint(10 * value.scalar.real);
    if (is_stride(key) || (key == KEY_SCALE && !type->has_scales))
        return;
    set_key(test, key, value);
    if (key == KEY_OUTPUT && !can_give(type, named_output(test)))
        test->problem.output = TILEMARK_OUTPUT_DEFAULT;
}

static double terms_of(const tilemark_problem *problem) {
    return (double)problem->m * (double)problem->n * (double)operations[problem->op].depth(problem) *
           (double)problem->batch;
}

void apply_cover(const cover *self, size_t index, test_case *test) {
    size_t rest = index / self->rows.count;
    for (size_t i = self->apart.count; i-- > 0; rest /= self->apart.items[i].classes.count) {
        const probed_key *next = &self->apart.items[i];
        set_probe(test, next->key, next->classes.items[rest % next->classes.count].items[0]);
    }
    const covering_row *row = &self->rows.items[index % self->rows.count];
    const value_list *classes[RESOLVED_KEY_COUNT] = {0};
    for (size_t i = 0; i < self->combined.count; i++) {
        const key_id key = self->combined.items[i].key;
        const value_list *members = classes[key] = &self->combined.items[i].classes.items[row->levels[i]];
        set_probe(test, key, members->items[random_bits(index, key) % members->count]);
    }

    // A stride shows only in a batch.
    for (size_t i = 0; i < self->combined.count && classes[KEY_BATCH] && test->problem.batch == 1; i++)
        if (is_stride(self->combined.items[i].key) && row->levels[i] != USUAL_STRIDE) {
            test->problem.batch = 2;
            classes[KEY_BATCH] = NULL;
        }

    const size_t sizes = key_applies(KEY_K, test->problem.op) ? 3 : 2,
                 turn = random_bits(index, KEY_OP) % (2 * sizes);
    for (size_t step = 0; step < sizes + turn / sizes && terms_of(&test->problem) > MOST_TERMS; step++) {
        const key_id key = step == 0 ? KEY_BATCH : KEY_M + (turn + step) % sizes;
        if (classes[key])
            set_key(test, key, classes[key]->items[0]);
    }
}

static bool is_covered(const cover *self, key_id key) {
    for (size_t i = 0; i < self->combined.count; i++)
        if (self->combined.items[i].key == key)
            return true;
    return false;
}

// Entries that interleave take turns within each line, which needs a leading dimension that is the cover's to
// set.
void apply_cover_strides(const cover *self, size_t index, test_case *test) {
    const covering_row *row = &self->rows.items[index % self->rows.count];
    for (size_t i = 0; i < self->combined.count && test->problem.batch > 1; i++) {
        const key_id key = self->combined.items[i].key;
        if (!is_stride(key) || row->levels[i] == USUAL_STRIDE)
            continue;
        const operand which = (operand)(key - KEY_STRIDE_A);
        const int64_t pitch = leading_dimension(&test->problem, which);
        int64_t stride = row->levels[i] == SHARED ? 0 : usual_stride(&test->problem, which) + 1;
        if (row->levels[i] == INTERLEAVED && is_covered(self, KEY_LDA + which) &&
            pitch * test->problem.batch <= LARGEST_WHOLE) {
            set_key(test, KEY_LDA + which, (key_value){.whole = pitch * test->problem.batch});
            stride = pitch;
        }
        if (stride <= LARGEST_WHOLE)
            set_key(test, key, (key_value){.whole = stride});
    }
}
