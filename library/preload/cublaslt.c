// Stands in for cublasLtMatmul: D = alpha op(A) op(B) + beta C + bias, with its options in descriptors.
#include "core/formats.h"
#include "stand_in.h"

typedef int get_attribute(const void *descriptor, int name, void *value, size_t bytes, size_t *written);

typedef struct descriptor {
    get_attribute *get;
    const void *object;
} descriptor;

// An attribute that this release of the library lacks has the value that asks for nothing.
static int32_t narrow(descriptor of, int name, int32_t otherwise) {
    int32_t value = 0;
    return of.get(of.object, name, &value, sizeof value, &(size_t){0}) ? otherwise : value;
}

static int64_t wide(descriptor of, int name) {
    int64_t value = 0;
    return of.get(of.object, name, &value, sizeof value, &(size_t){0}) ? 0 : value;
}

static const void *pointer(descriptor of, int name) { return (const void *)(intptr_t)wide(of, name); }

typedef struct matrix {
    int32_t type, order, batch;
    int64_t rows, columns, ld, stride;
} matrix;

static matrix read_matrix(call *self, descriptor layout) {
    matrix found = {narrow(layout, NV_LAYOUT_TYPE, -1),
                    narrow(layout, NV_LAYOUT_ORDER, -1),
                    narrow(layout, NV_LAYOUT_BATCH_COUNT, 1),
                    wide(layout, NV_LAYOUT_ROWS),
                    wide(layout, NV_LAYOUT_COLS),
                    wide(layout, NV_LAYOUT_LD),
                    0};
    found.stride = found.batch == 1 ? 0 : wide(layout, NV_LAYOUT_STRIDE);
    if ((found.order != TILEMARK_COL_MAJOR && found.order != TILEMARK_ROW_MAJOR) ||
        ((found.type == NV_C32 || found.type == NV_C64) && wide(layout, NV_LAYOUT_PLANE_OFFSET)) ||
        narrow(layout, NV_LAYOUT_BATCH_MODE, 0))
        pass_on(self, PASSED_DESCRIPTOR);
    return found;
}

// An operand that is stored in the other order than the result reads as its transpose.
static tilemark_trans transpose_of(call *self, int32_t asked, const matrix *operand, const matrix *d) {
    if (operand->order == d->order)
        return (tilemark_trans)asked;
    if (asked != TILEMARK_NO_TRANS && asked != TILEMARK_TRANS)
        pass_on(self, PASSED_DESCRIPTOR);
    return asked == TILEMARK_NO_TRANS ? TILEMARK_TRANS : TILEMARK_NO_TRANS;
}

static void read_shape(call *self, descriptor product, const matrix *a, const matrix *b, const matrix *d) {
    tilemark_problem *p = &self->problem;
    const int32_t transa = narrow(product, NV_DESC_TRANSA, -1), transb = narrow(product, NV_DESC_TRANSB, -1);
    p->layout = (tilemark_layout)d->order;
    p->transa = transpose_of(self, transa, a, d);
    p->transb = transpose_of(self, transb, b, d);
    p->m = d->rows, p->n = d->columns, p->k = transa ? a->rows : a->columns, p->batch = d->batch;
    p->lda = a->ld, p->ldb = b->ld, p->ldc = d->ld;
    p->stride_a = a->stride, p->stride_b = b->stride, p->stride_c = d->stride;
    if ((transa ? a->columns : a->rows) != p->m || (transb ? b->rows : b->columns) != p->n ||
        (transb ? b->columns : b->rows) != p->k || a->batch != d->batch || b->batch != d->batch)
        pass_on(self, PASSED_BAD_ARGUMENT);
    if (narrow(product, NV_DESC_TRANSC, 0) ||
        narrow(product, NV_DESC_FILL_MODE, NV_FILL_FULL) != NV_FILL_FULL ||
        pointer(product, NV_DESC_IN_COUNTERS) || pointer(product, NV_DESC_OUT_COUNTERS))
        pass_on(self, PASSED_DESCRIPTOR);
    if (narrow(product, NV_DESC_SM_COUNT_TARGET, 0))
        pass_on(self, PASSED_PART_OF_GPU);
}

// Its bias runs down D's columns in either order. By default it has D's type, but is bf16 for FP32 from FP8.
static void read_epilogue(call *self, descriptor product, const matrix *d) {
    tilemark_problem *p = &self->problem;
    const int32_t epilogue = narrow(product, NV_DESC_EPILOGUE, -1);
    if (epilogue == NV_EPILOGUE_NONE)
        return;
    const int32_t named = narrow(product, NV_DESC_BIAS_TYPE, -1),
                  usual = has_scales(p->precision) && d->type == NV_F32 ? NV_BF16 : d->type;
    p->has_bias = 1;
    p->bias = pointer(product, NV_DESC_BIAS_POINTER);
    if (epilogue != NV_EPILOGUE_BIAS || p->layout != TILEMARK_COL_MAJOR || p->precision == TILEMARK_I8 ||
        (named < 0 ? usual : named) != d->type || (p->batch > 1 && wide(product, NV_DESC_BIAS_STRIDE)))
        pass_on(self, PASSED_EPILOGUE);
}

static void read_scales(call *self, descriptor product) {
    tilemark_problem *p = &self->problem;
    p->scale_a = pointer(product, NV_DESC_A_SCALE_POINTER);
    p->scale_b = pointer(product, NV_DESC_B_SCALE_POINTER);
    if (pointer(product, NV_DESC_C_SCALE_POINTER) || pointer(product, NV_DESC_D_SCALE_POINTER) ||
        pointer(product, NV_DESC_AMAX_D_POINTER) || (!has_scales(p->precision) && (p->scale_a || p->scale_b)))
        pass_on(self, PASSED_DESCRIPTOR);
    if (!has_scales(p->precision))
        return;
    const int32_t of_a = narrow(product, NV_DESC_A_SCALE_MODE, NV_SCALE_TENSOR),
                  of_b = narrow(product, NV_DESC_B_SCALE_MODE, NV_SCALE_TENSOR);
    const bool is_single = p->batch == 1 && p->layout == TILEMARK_COL_MAJOR;
    if (of_a == NV_SCALE_LINE && of_b == NV_SCALE_LINE && is_single)
        p->scale = TILEMARK_SCALE_LINE;
    else if (of_a == NV_SCALE_BLOCK_128 && of_b == NV_SCALE_VECTOR_128 && is_single && p->n % 4 == 0)
        p->scale = TILEMARK_SCALE_BLOCK;
    else if (of_a != NV_SCALE_TENSOR || of_b != NV_SCALE_TENSOR)
        pass_on(self, PASSED_DESCRIPTOR);
}

typedef struct operand {
    const void *data, *layout;
} operand;

// Our kernels add to the result where it lies.
static void read_addend(call *self, descriptor layout, const void *c, const matrix *d) {
    if (rounds_to_zero(self->problem.precision, self->problem.beta))
        return;
    const matrix found = layout.object ? read_matrix(self, layout) : (matrix){0};
    if (c != self->problem.c || found.type != d->type || found.order != d->order || found.batch != d->batch ||
        found.rows != d->rows || found.columns != d->columns || found.ld != d->ld ||
        found.stride != d->stride)
        pass_on(self, PASSED_SEPARATE_RESULT);
}

static int attempt(int library, const void *handle, const void *description, arithmetic asked, operand a,
                   operand b, operand c, operand d, void *stream) {
    static original of_product, of_layout;
    const descriptor product = {find_original(&of_product, library, "cublasLtMatmulDescGetAttribute"),
                                description};
    get_attribute *const get = find_original(&of_layout, library, "cublasLtMatrixLayoutGetAttribute");
    call self = {.problem = {.a = a.data, .b = (void *)b.data, .c = (void *)d.data}, .stream = stream};
    if (!product.get || !get || !handle || !description || !a.layout || !b.layout || !d.layout) {
        pass_on(&self, PASSED_BAD_ARGUMENT);
        return route(&self);
    }
    const matrix of_a = read_matrix(&self, (descriptor){get, a.layout}),
                 of_b = read_matrix(&self, (descriptor){get, b.layout}),
                 of_d = read_matrix(&self, (descriptor){get, d.layout});
    asked.a_type = of_a.type, asked.b_type = of_b.type, asked.result_type = of_d.type;
    asked.compute_type = narrow(product, NV_DESC_COMPUTE_TYPE, -1);
    asked.pointer_mode = narrow(product, NV_DESC_POINTER_MODE, -1);
    asked.scalar_type = narrow(product, NV_DESC_SCALE_TYPE, -1);
    asked.names_scalar_type = true;
    read_arithmetic(&self, &asked);
    read_shape(&self, product, &of_a, &of_b, &of_d);
    read_epilogue(&self, product, &of_d);
    read_scales(&self, product);
    read_addend(&self, (descriptor){get, c.layout}, c.data, &of_d);
    return route(&self);
}

// clang-format off
STAND_IN(cublasLtMatmul, CUBLASLT,
         (void *handle, void *description, const void *alpha, const void *a, void *a_layout, const void *b,
          void *b_layout, const void *beta, const void *c, void *c_layout, void *d, void *d_layout,
          const void *algorithm, void *workspace, size_t workspace_bytes, void *stream),
         (handle, description, alpha, a, a_layout, b, b_layout, beta, c, c_layout, d, d_layout, algorithm, workspace,
          workspace_bytes, stream),
         attempt(library, handle, description, (arithmetic){.alpha = alpha, .beta = beta}, (operand){a, a_layout},
                 (operand){b, b_layout}, (operand){c, c_layout}, (operand){d, d_layout}, stream))
