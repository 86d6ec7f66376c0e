// cuBLASLt's log (CUBLASLT_LOG_LEVEL): "[date][cublasLt][process][level][function] name=value ...", in which
// a description is "[name=value ...]" and leaves out what is at its default.
#include "formats.h"

#include "support/memory.h"

#include <stdlib.h>
#include <string.h>

// The value after " name=" or "[name=", or `otherwise`.
static const char *value_of(const char *text, const char *name, const char *otherwise) {
    const size_t length = strlen(name);
    for (const char *at = text; (at = strstr(at, name)); at++)
        if (at > text && (at[-1] == ' ' || at[-1] == '[') && at[length] == '=') {
            const char *value = at + length + 1;
            const size_t size = strcspn(value, *value == '[' ? "]" : " ]\"");
            return *value == '[' && !value[size] ? otherwise : memcpy(allocate(size + 1, 1), value, size);
        }
    return otherwise;
}

static bool is_row_major(const char *matrix) { return strstr(value_of(matrix, "order", ""), "ROW"); }

static bool has_plain_order(const char *matrix) {
    return !strpbrk(value_of(matrix, "order", ""), "0123456789");
}

// An operand that is stored in the other order than the result reads as its transpose.
static const char *transpose(const char *asked, const char *matrix, const char *result) {
    const char *letter = asked + strlen(asked) - (*asked != '\0');
    if (is_row_major(matrix) == is_row_major(result))
        return letter;
    return *letter == 'N' ? "T" : "N";
}

static void read_matrices(const char *const matrices[3], const char *product, draft *call) {
    const char *a = matrices[OPERAND_A], *d = matrices[OPERAND_C],
               *transa = value_of(product, "transa", "OP_N");
    for (int i = OPERAND_A; i <= OPERAND_C; i++) {
        call->text[FIELD_TYPE_A + i] = value_of(matrices[i], "type", NULL);
        call->text[KEY_LDA + i] = value_of(matrices[i], "ld", NULL);
        call->text[KEY_STRIDE_A + i] = value_of(matrices[i], "stridedBatchOffset", "0");
    }
    call->text[KEY_M] = value_of(d, "rows", NULL);
    call->text[KEY_N] = value_of(d, "cols", NULL);
    call->text[KEY_K] = value_of(a, strcmp(transa, "OP_N") == 0 ? "cols" : "rows", NULL);
    call->text[KEY_BATCH] = value_of(d, "batchCount", NULL);
    call->text[KEY_LAYOUT] = is_row_major(d) ? "row" : "col";
    call->text[KEY_TRANSA] = transpose(transa, a, d);
    call->text[KEY_TRANSB] = transpose(value_of(product, "transb", "OP_N"), matrices[OPERAND_B], d);
}

// Beta is "?" where it is on the device, as it is for the updates inside a solve.
static void read_options(const char *text, const char *product, draft *call) {
    const char *epilogue = value_of(product, "epilogue", "EPILOGUE_DEFAULT"),
               *beta = value_of(text, "beta", "");
    call->text[FIELD_COMPUTE] = value_of(product, "computeType", NULL);
    if (strcmp(epilogue, "EPILOGUE_BIAS") == 0)
        call->text[KEY_BIAS] = "true";
    else if (strcmp(epilogue, "EPILOGUE_DEFAULT") != 0)
        call->text[FIELD_ACTIVATION] = epilogue;
    call->text[KEY_SCALE] = strstr(product, "OUTER_VEC") ? "line"
                            : strstr(product, "VEC128")  ? "block"
                                                         : NULL;
    if (*beta == '?') {
        call->text[KEY_ALPHA] = call->text[KEY_BETA] = "1";
        call->assumed |= 1U << ASSUMED_DEVICE_SCALARS;
    } else if (*beta) {
        call->text[KEY_BETA] = beta;
    }
}

static void read_product(const char *text, sighting *seen) {
    const char *product = value_of(text, "computeDesc", NULL);
    const char *const matrices[] = {value_of(text, "Adesc", NULL), value_of(text, "Bdesc", NULL),
                                    value_of(text, "Ddesc", NULL)};
    if (!product || !matrices[0] || !matrices[1] || !matrices[2]) {
        cannot_read(seen, "a product lacks Adesc, Bdesc, Ddesc or computeDesc; the line may be cut off");
        return;
    }
    draft call = {0};
    read_matrices(matrices, product, &call);
    read_options(text, product, &call);
    if (!has_plain_order(matrices[0]) || !has_plain_order(matrices[1]) || !has_plain_order(matrices[2]))
        leave_out(seen, "a matrix is stored in tiles");
    else if (call.text[KEY_BIAS] && is_row_major(matrices[OPERAND_C]))
        leave_out(seen, "a bias runs down the columns of a row-major result");
    else if (strstr(product, "VEC16") || strstr(product, "VEC32"))
        leave_out(seen, "tilemark has no scales for blocks of 16 or 32");
    else
        resolve_draft(&call, seen);
}

bool read_cublaslt_line(source *from, sighting *seen) {
    const char *text = strstr(from->lines.text, "[cublasLt][");
    if (!text)
        return false;
    char process[16] = "", level[16] = "", function[64] = "";
    if (sscanf(text, "[cublasLt][%15[^]]][%15[^]]][%63[^]]", process, level, function) != 3)
        return !cannot_read(seen, "a line of cuBLASLt's log is cut off");
    // Higher levels also log each function's entry, but only with the addresses of its descriptions.
    const char *ending = strstr(function, "Matmul");
    if (ending && strcmp(ending, "Matmul") == 0 && strcmp(level, "Trace") == 0) {
        seen->from = strcmp(function, "cublasLtMatmul") == 0 ? FROM_LIST : FROM_INSIDE_CUBLAS;
        seen->process = seen->from == FROM_LIST ? 0 : strtol(process, NULL, 10);
        read_product(text, seen);
    }
    return true;
}
