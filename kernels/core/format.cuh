// The C++ type of each format in core/formats.h, and its arithmetic.
#pragma once

#include "core/formats.h"
#include "ptx.cuh"

#include <tuple>

namespace tilemark {

template <class Real>
struct alignas(2 * sizeof(Real)) Complex {
    Real real, imag;

    Complex() = default;
    __host__ __device__ constexpr Complex(Real real_part, Real imag_part = 0)
        : real(real_part), imag(imag_part) {}

    friend __host__ __device__ bool operator==(Complex a, Complex b) {
        return a.real == b.real && a.imag == b.imag;
    }
    friend __host__ __device__ bool operator!=(Complex a, Complex b) { return !(a == b); }
    friend __device__ Complex operator-(Complex a) { return {-a.real, -a.imag}; }
    friend __device__ Complex operator+(Complex a, Complex b) { return {a.real + b.real, a.imag + b.imag}; }
    friend __device__ Complex operator-(Complex a, Complex b) { return {a.real - b.real, a.imag - b.imag}; }
    friend __device__ Complex operator*(Complex a, Complex b) {
        return {a.real * b.real - a.imag * b.imag, a.real * b.imag + a.imag * b.real};
    }
    // Smith's method: the divisor is never squared, which would halve its range.
    friend __device__ Complex operator/(Complex a, Complex b) {
        if (fabs(b.real) < fabs(b.imag)) {
            a = {a.imag, -a.real};
            b = {b.imag, -b.real};
        }
        const Real slope = b.imag / b.real, divisor = b.real + b.imag * slope;
        return {(a.real + a.imag * slope) / divisor, (a.imag - a.real * slope) / divisor};
    }
    __device__ Complex &operator+=(Complex other) { return *this = *this + other; }
    __device__ Complex &operator*=(Complex other) { return *this = *this * other; }
};

// In the order of tilemark_precision.
using FormatTypes =
    std::tuple<float, double, Tf32, Half, BFloat, Complex<float>, Complex<double>, E4m3, E5m2, Int8, Int32>;
static_assert(std::tuple_size_v<FormatTypes> == FORMAT_TABLE_ROWS);

template <class T, int ROW = 0>
constexpr tilemark_precision precision_of() {
    if constexpr (std::is_same_v<std::remove_const_t<T>, std::tuple_element_t<ROW, FormatTypes>>) {
        static_assert(FORMATS[ROW].precision == ROW && FORMATS[ROW].bytes == sizeof(T));
        return FORMATS[ROW].precision;
    } else {
        return precision_of<T, ROW + 1>();
    }
}

template <class T>
constexpr tilemark_precision PRECISION = precision_of<T>();

template <class T>
struct Format {
    using Accumulator = std::tuple_element_t<FORMATS[PRECISION<T>].accumulator, FormatTypes>;
    using Result = std::tuple_element_t<FORMATS[PRECISION<T>].result, FormatTypes>;
};
template <class T>
using Accumulator = typename Format<T>::Accumulator;
template <class T>
using ResultOf = typename Format<T>::Result;

template <class T>
constexpr bool IS_COMPLEX = FORMATS[PRECISION<T>].is_complex;
template <class T>
constexpr bool WGMMA_TRANSPOSES = FORMATS[PRECISION<T>].wgmma_transposes;
template <class T>
constexpr bool IS_FP8 = FORMATS[PRECISION<T>].tensor_unit == TILEMARK_UNIT_TENSOR_F8;

// Whether it has fewer digits than its accumulator.
template <class T>
constexpr bool IS_NARROW = !std::is_same_v<Accumulator<T>, T>;

// A set of formats.
template <class... Types>
struct Formats {
    static constexpr unsigned PRECISIONS = ((1U << PRECISION<Types>) | ...);

    // Calls visit(T{}) for each.
    template <class Visit>
    static void for_each(Visit visit) {
        (visit(Types{}), ...);
    }

    // Returns visit(T{}) for the precision's type, which must be one of these.
    template <class Visit>
    static auto dispatch(tilemark_precision precision, Visit visit) {
        std::common_type_t<decltype(visit(Types{}))...> result{};
        ((precision == PRECISION<Types> ? void(result = visit(Types{})) : void()), ...);
        return result;
    }
};

using BlasFormats = Formats<float, double, Complex<float>, Complex<double>>;
using NarrowFormats = Formats<Half, BFloat, Tf32>;
using ByteFormats = Formats<E4m3, E5m2, Int8>;
using AllFormats =
    Formats<float, double, Complex<float>, Complex<double>, Tf32, Half, BFloat, E4m3, E5m2, Int8>;

// The formats that C can have, as gives_result() lists them.
template <class T>
using ResultsOf =
    std::conditional_t<IS_FP8<T>, Formats<BFloat, Half, float>,
                       std::conditional_t<sizeof(T) == 2, Formats<T, float>, Formats<ResultOf<T>>>>;

template <class T>
Accumulator<T> scalar_of(tilemark_scalar value) {
    if constexpr (IS_COMPLEX<T>)
        return T(value.real, value.imag);
    else if constexpr (std::is_same_v<Accumulator<T>, Int32>)
        return static_cast<Int32>(static_cast<int64_t>(value.real));
    else
        return static_cast<Accumulator<T>>(value.real);
}

// ---- Between a format and its accumulator ----

template <class T>
__device__ __forceinline__ Accumulator<T> widen(T value) {
    if constexpr (std::is_same_v<T, Half>)
        return widen_halves(value.bits)[0];
    else if constexpr (std::is_same_v<T, BFloat>)
        return __uint_as_float(uint32_t{value.bits} << 16);
    else if constexpr (std::is_same_v<T, Tf32>)
        return value.value;
    else if constexpr (IS_FP8<T>)
        return widen_halves(halves_of<T>(value.bits))[0];
    else if constexpr (std::is_same_v<T, Int8>)
        return (value.bits ^ 0x80U) - 0x80U;
    else
        return value;
}

// Rounds to the nearest, ties to even.
template <class T>
__device__ __forceinline__ T narrow(Accumulator<T> value) {
    if constexpr (std::is_same_v<T, Half>)
        return {static_cast<uint16_t>(round_to_halves({{value, 0}}))};
    else if constexpr (std::is_same_v<T, BFloat>)
        return {static_cast<uint16_t>(round_to_bfloats({{value, 0}}))};
    else
        return {value};
}

// A value of A or B as it enters a product.
template <class T>
__device__ __forceinline__ T as_operand(T value) {
    if constexpr (std::is_same_v<T, Tf32>)
        return round_to_tf32(value);
    else
        return value;
}

// ---- Arithmetic on accumulators ----

__device__ __forceinline__ float multiply_add(float a, float b, float c) { return fmaf(a, b, c); }
__device__ __forceinline__ double multiply_add(double a, double b, double c) { return fma(a, b, c); }
__device__ __forceinline__ Int32 multiply_add(Int32 a, Int32 b, Int32 c) { return a * b + c; }

template <class Real>
__device__ __forceinline__ Complex<Real> multiply_add(Complex<Real> a, Complex<Real> b, Complex<Real> c) {
    return {multiply_add(-a.imag, b.imag, multiply_add(a.real, b.real, c.real)),
            multiply_add(a.imag, b.real, multiply_add(a.real, b.imag, c.imag))};
}

template <class T>
__device__ __forceinline__ T conjugate_if([[maybe_unused]] bool conjugated, T value) {
    if constexpr (IS_COMPLEX<T>)
        value.imag = conjugated ? -value.imag : value.imag;
    return value;
}

} // namespace tilemark
