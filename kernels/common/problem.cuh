// Problems as kernels see them: strided views, reduced to one form for each operation.
#pragma once

#include "common/element.cuh"
#include "geometry.h"

namespace tilemark {

template <class T>
__host__ __device__ constexpr T ceil_div(T value, T step) {
    return value / step + (value % step != 0);
}
template <class T>
__host__ __device__ constexpr T round_up(T value, T step) {
    return ceil_div(value, step) * step;
}
template <class T>
__host__ __device__ constexpr T least(T a, T b) {
    return b < a ? b : a;
}
template <class T>
__host__ __device__ constexpr T greatest(T a, T b) {
    return a < b ? b : a;
}

constexpr unsigned WHOLE_WARP = 0xffffffff;

// Every lane gets the total, added in a fixed order.
template <class T>
__device__ T warp_sum(T value) {
    for (int distance = 16; distance > 0; distance /= 2)
        value += __shfl_xor_sync(WHOLE_WARP, value, distance);
    return value;
}

// A matrix is a pointer and two strides, one of which is 1 or -1. A batch of them has a third.
template <class T>
struct View {
    T *data;
    int64_t row_stride, column_stride;
    int64_t entry_stride = 0; // Zero unless there are several entries.
    bool conjugated = false;  // Then each value stands for its conjugate.

    __host__ __device__ T &operator()(int64_t row, int64_t column) const {
        return data[row * row_stride + column * column_stride];
    }
    __device__ Sum<T> value(int64_t row, int64_t column) const {
        return conjugate_if(conjugated, widen(as_operand((*this)(row, column))));
    }

    __host__ __device__ View from(int64_t row, int64_t column) const {
        return {data + row * row_stride + column * column_stride, row_stride, column_stride, entry_stride,
                conjugated};
    }
    __host__ __device__ View transposed() const {
        return {data, column_stride, row_stride, entry_stride, conjugated};
    }
    __host__ __device__ View entry(int64_t index) const {
        return {data + index * entry_stride, row_stride, column_stride, 0, conjugated};
    }
    View<const T> read_only() const { return {data, row_stride, column_stride, entry_stride, conjugated}; }

    __host__ __device__ bool column_major() const { return row_stride == 1 || row_stride == -1; }

    // Whether every column starts on a 16-byte boundary and runs forwards.
    __host__ __device__ bool has_aligned_columns() const {
        return row_stride == 1 &&
               (reinterpret_cast<uintptr_t>(data) | (column_stride | entry_stride) * sizeof(T)) % 16 == 0;
    }
};

// C = alpha A B + beta C, where C is m x n and column-major, for each entry of the batch.
template <class T>
struct Gemm {
    View<const T> a, b;
    View<T> c;
    int m, n, k;
    Sum<T> alpha, beta;
    int batch = 1;

    // What is left of the problem from that row, column and depth on.
    __host__ __device__ Gemm from(int row, int column, int depth) const {
        // clang-format off
        return {a.from(row, depth), b.from(depth, column), c.from(row, column),
                m - row, n - column, k - depth, alpha, beta, batch};
        // clang-format on
    }
    __host__ __device__ Gemm entry(int64_t index) const {
        return {a.entry(index), b.entry(index), c.entry(index), m, n, k, alpha, beta};
    }

    // C^T = B^T A^T. Only some kernels take this, since it makes a column-major C row-major.
    Gemm transposed() const {
        return {b.transposed(), a.transposed(), c.transposed(), n, m, k, alpha, beta, batch};
    }

    bool empty() const { return m == 0 || n == 0 || batch == 0; }

    // The new value of an element of C. BLAS forbids reading the old one when beta is zero.
    __device__ T blend(Sum<T> product, const T &old) const {
        return narrow<T>(beta == 0 ? alpha * product : multiply_add(alpha, product, beta * widen(old)));
    }
};

// A X = alpha B, where A is a triangle of that order and X replaces B, which has n columns.
template <class T>
struct Trsm {
    View<const T> a;
    View<T> b;
    int order, n;
    T alpha;
    bool lower, unit;
    int batch = 1;

    __host__ __device__ Trsm entry(int64_t index) const {
        return {a.entry(index), b.entry(index), order, n, alpha, lower, unit};
    }

    bool empty() const { return order == 0 || n == 0 || batch == 0; }

    // The same solve with a lower triangle: an upper one is read from its last row and column backwards.
    Trsm as_lower() const {
        if (lower || empty())
            return *this;
        Trsm back = *this;
        back.a = {&a(order - 1, order - 1), -a.row_stride, -a.column_stride, a.entry_stride, a.conjugated};
        back.b = {&b(order - 1, 0), -b.row_stride, b.column_stride, b.entry_stride};
        back.lower = true;
        return back;
    }
};

// The problem's A, B and C, placed as a geometry says.
template <class T>
struct Operands {
    const tilemark_problem &problem;

    View<const T> a(placement where) const {
        return view(static_cast<const T *>(problem.a), where, problem.stride_a, problem.transa);
    }
    View<const T> b(placement where) const {
        const tilemark_trans trans = problem.op == TILEMARK_GEMM ? problem.transb : TILEMARK_NO_TRANS;
        return view(static_cast<const T *>(problem.b), where, problem.stride_b, trans);
    }
    // What the call overwrites: C, or a TRSM's B.
    View<T> result(placement where) const {
        return problem.op == TILEMARK_GEMM ? view(static_cast<T *>(problem.c), where, problem.stride_c)
                                           : view(static_cast<T *>(problem.b), where, problem.stride_b);
    }

private:
    template <class Stored>
    View<Stored> view(Stored *data, placement where, int64_t entry_stride,
                      tilemark_trans trans = TILEMARK_NO_TRANS) const {
        return {data ? data + where.offset : data, where.row_stride, where.column_stride,
                problem.batch > 1 ? entry_stride : 0, IS_COMPLEX<T> && trans == TILEMARK_CONJ_TRANS};
    }
};

// When alpha or k is zero both become zero, so that a kernel reads neither A nor B and adds nothing to C.
template <class T>
Gemm<T> gemm_of(const tilemark_problem &problem) {
    const geometry shape = geometry_of(&problem);
    const Operands<T> operands{problem};
    const Sum<T> alpha = scalar_of<T>(problem.alpha);
    const bool has_product = alpha != 0 && shape.size.depth != 0;
    return {shape.swapped ? operands.b(shape.a) : operands.a(shape.a),
            shape.swapped ? operands.a(shape.b) : operands.b(shape.b),
            operands.result(shape.c),
            static_cast<int>(shape.size.y),
            static_cast<int>(shape.size.x),
            has_product ? static_cast<int>(shape.size.depth) : 0,
            has_product ? alpha : 0,
            scalar_of<T>(problem.beta),
            static_cast<int>(problem.batch)};
}

// The solve over `shape`: the problem's whole geometry, or a part of it on the diagonal.
template <class T>
Trsm<T> trsm_of(const tilemark_problem &problem, const geometry &shape) {
    const Operands<T> operands{problem};
    return {operands.a(shape.a),
            operands.result(shape.c),
            static_cast<int>(shape.size.y),
            static_cast<int>(shape.size.x),
            scalar_of<T>(problem.alpha),
            shape.lower,
            problem.diag == TILEMARK_UNIT,
            static_cast<int>(problem.batch)};
}

template <class T>
Trsm<T> trsm_of(const tilemark_problem &problem) {
    return trsm_of<T>(problem, geometry_of(&problem));
}

} // namespace tilemark
