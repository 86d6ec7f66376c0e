// cuBLAS's log (CUBLAS_LOGINFO_DBG=1): a line that names the function, one for each argument, and some to
// close.
#include "formats.h"

#include "support/memory.h"

#include <stdlib.h>
#include <string.h>

// "CUBLAS_OP_T(1)" gives "T", and "CUDA_R_32F(0)" gives "CUDA_R_32F".
static void keep_value(const char *value, char kept[static LONGEST_ARGUMENT + 1]) {
    static const char *const prefixes[] = {"CUBLAS_OP_", "CUBLAS_SIDE_", "CUBLAS_FILL_MODE_", "CUBLAS_DIAG_"};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (strncmp(value, prefixes[i], strlen(prefixes[i])) == 0)
            value += strlen(prefixes[i]);
    const size_t length = strcspn(value, "( \t\"");
    *(char *)mempcpy(kept, value, length < LONGEST_ARGUMENT ? length : LONGEST_ARGUMENT) = '\0';
}

// "  m: type=int; val=192". Alpha and beta show only as pointers.
static void read_argument(cublas_record *record, char *text) {
    char *colon = strchr(text, ':');
    const char *value = colon ? strstr(colon, "val=") : NULL;
    if (!value || strstr(value, "POINTER"))
        return;
    *colon = '\0';
    const int field = same_word(text, "trans") ? KEY_TRANSA : (int)find_field(text);
    if (field != NO_FIELD)
        keep_value(value + strlen("val="), record->arguments[field]);
}

// The operation of a function such as cublasSgemm_v2, cublasGemmEx or cublasZtrsmBatched_64, or NULL.
static const char *operation_of(const char *name) {
    if (strstr(name, "Grouped") || strstr(name, "gemmt"))
        return NULL;
    if (strncmp(name, "Gemm", 4) == 0 || strncmp(name + 1, "gemm", 4) == 0)
        return "gemm";
    return strncmp(name + 1, "trsm", 4) == 0 ? "trsm" : NULL;
}

static void close_record(cublas_record *record, const char *closing_line, sighting *seen) {
    const char *name = record->function, *process = strstr(closing_line, "Process=");
    seen->from = FROM_CUBLAS_LOG;
    seen->process = process ? strtol(process + strlen("Process="), NULL, 10) : 0;
    draft call = {0};
    for (int field = 0; field < FIELD_COUNT; field++)
        call.text[field] = *record->arguments[field] ? record->arguments[field] : NULL;
    call.text[KEY_OP] = operation_of(name);
    call.text[KEY_PRECISION] = format("%c", *name);
    if (!call.text[FIELD_COMPUTE] && *name == 'H')
        call.text[FIELD_COMPUTE] = "f16";
    const char *compute = call.text[FIELD_COMPUTE];
    if (strstr(closing_line, "CUBLAS_TF32_TENSOR_OP_MATH") &&
        (!compute || !strcmp(compute, "CUBLAS_COMPUTE_32F")))
        call.text[FIELD_COMPUTE] = "tf32";

    const bool is_cut = !*closing_line && !call.text[strstr(name, "Batched") ? KEY_BATCH
                                                     : strstr(name, "trsm")  ? KEY_LDB
                                                                             : KEY_LDC];
    // Only functions that compute have sizes.
    if (!call.text[KEY_OP] && (call.text[KEY_N] || strstr(name, "Grouped")))
        leave_out(seen, "cublas%s is not a plain GEMM or TRSM", name);
    else if (call.text[KEY_OP] && is_cut)
        cannot_read(seen, "the call of cublas%s before this point is cut off", name);
    else if (call.text[KEY_OP])
        resolve_draft(&call, seen);
    *record->function = '\0';
}

void end_cublas_record(source *from, sighting *seen) {
    if (*from->record.function)
        close_record(&from->record, "", seen);
}

// "cuBLAS (v13.1.0) function cublasStatus_t cublasSgemm_v2(cublasHandle_t, ...) called:"
static void open_record(cublas_record *record, const char *text) {
    const char *function = strstr(text, " function "), *end = function ? strchr(function, '(') : NULL;
    const char *name = end ? memrchr(function, ' ', (size_t)(end - function)) : NULL;
    *record = (cublas_record){0};
    if (name && strncmp(name, " cublas", strlen(" cublas")) == 0)
        keep_value(name + strlen(" cublas"), record->function);
}

// A launcher may put its own words before each line.
bool read_cublas_line(source *from, sighting *seen) {
    char *text = from->lines.text, *detail = strstr(text, "i!");
    const char *opening = strstr(text, "I! cuBLAS");
    if (opening) {
        end_cublas_record(from, seen);
        open_record(&from->record, opening);
        return true;
    }
    if (!detail || !(detail[2] == ' ' || strstr(detail, "Process=")) || (detail > text && detail[-1] > '?'))
        return false;
    if (*from->record.function && strstr(detail, "Process="))
        close_record(&from->record, detail, seen);
    else if (*from->record.function)
        read_argument(&from->record, detail + 2);
    return true;
}
