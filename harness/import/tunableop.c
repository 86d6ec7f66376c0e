// The files of PyTorch's TunableOp, tuned or not. A row starts with an operator and its sizes, as in
//   GemmStridedBatchedTunableOp_float_NN,nn_24_8_16_B_12_ld_24_16_24
//   ScaledGemmTunableOp_Float8_e4m3fn_Float8_e4m3fn_BFloat16_TN,tn_64_32_128_ld_128_128_64_rw_1_bias_None
#include "formats.h"

#include "support/memory.h"

#include <string.h>

// Between the operator and the transposes stands one type, or those of A, B and C.
static void read_types(string_list parts, draft *call) {
    int field = FIELD_TYPE_A;
    for (size_t i = 1; i + 1 < parts.count && field <= FIELD_TYPE_C; i++) {
        const char *name = parts.items[i];
        if (strncmp(name, "Float", 5) == 0 && name[5] && i + 2 < parts.count)
            name = format("%s_%s", name, parts.items[++i]);
        call->text[field++] = name;
    }
}

// The transposes, m, n and k; then groups that each start with a word.
static bool read_sizes(string_list parts, draft *call) {
    if (parts.count < 4 || strlen(parts.items[0]) != 2)
        return false;
    for (int i = 0; i < 2; i++)
        call->text[KEY_TRANSA + i] = format("%c", parts.items[0][i]);
    for (int i = 0; i < 3; i++)
        call->text[KEY_M + i] = parts.items[1 + i];
    for (size_t at = 4; at < parts.count; at += 2) {
        const char *word = parts.items[at];
        const bool is_ld = strcmp(word, "ld") == 0;
        if (at + (is_ld ? 3 : 1) >= parts.count)
            return false;
        for (int i = 0; is_ld && i < 3; i++)
            call->text[KEY_LDA + i] = parts.items[at + 1 + i];
        if (strcmp(word, "B") == 0 || strcmp(word, "bias") == 0)
            call->text[*word == 'B' ? KEY_BATCH : KEY_BIAS] = parts.items[at + 1];
        if (strcmp(word, "rw") == 0 && strcmp(parts.items[at + 1], "0") != 0)
            call->text[KEY_SCALE] = "line";
        at += is_ld ? 2 : 0;
    }
    return true;
}

bool read_tunableop_line(source *from, sighting *seen) {
    static const char gaps[] = ",;\t \"";
    const char *first = from->lines.text + strspn(from->lines.text, gaps);
    const size_t length = strcspn(first, gaps);
    if (length == strlen("Validator") && strncmp(first, "Validator", length) == 0)
        return true;
    if (!memmem(first, length, "TunableOp_", strlen("TunableOp_")))
        return false;
    const char *second = first + length + strspn(first + length, gaps);
    const string_list name = split(format("%.*s", (int)length, first), "_");
    draft call = {.assumed = 1U << ASSUMED_ONE_CALL};
    call.text[KEY_OP] = strstr(name.items[0], "Gemm") ? "gemm" : name.items[0];
    call.text[KEY_BIAS] = strstr(name.items[0], "AndBias") ? "true" : NULL;
    read_types(name, &call);
    seen->repeats = true;
    if (read_sizes(split(format("%.*s", (int)strcspn(second, gaps), second), "_"), &call))
        resolve_draft(&call, seen);
    else
        cannot_read(seen, "TunableOp's second field should look like tn_192_16_256_ld_256_256_192");
    return true;
}
