// The type that stores each precision, its arithmetic, and the way from a precision to its type.
#pragma once

#include "ptx.cuh"

#include <type_traits>

namespace tilemark {

struct Half {
    uint16_t bits;
};
struct BFloat {
    uint16_t bits;
};
// A float that is rounded to its top 19 bits when it is multiplied. Results keep all 32.
struct Tf32 {
    float value;
};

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

// One row for each precision: what it is stored as, and what it is summed in.
template <class T>
struct Element;

template <tilemark_precision NAMED, class SumType>
struct ElementRow {
    static constexpr tilemark_precision PRECISION = NAMED;
    using Sum = SumType;
};

// clang-format off
template <> struct Element<float>           : ElementRow<TILEMARK_F32, float> {};
template <> struct Element<double>          : ElementRow<TILEMARK_F64, double> {};
template <> struct Element<Tf32>            : ElementRow<TILEMARK_TF32, float> {};
template <> struct Element<Half>            : ElementRow<TILEMARK_F16, float> {};
template <> struct Element<BFloat>          : ElementRow<TILEMARK_BF16, float> {};
template <> struct Element<Complex<float>>  : ElementRow<TILEMARK_C32, Complex<float>> {};
template <> struct Element<Complex<double>> : ElementRow<TILEMARK_C64, Complex<double>> {};
// clang-format on

template <class T>
using Sum = typename Element<std::remove_const_t<T>>::Sum;

template <class T>
constexpr bool IS_COMPLEX = std::is_class_v<Sum<T>>;

template <class T>
constexpr bool IS_NARROW = !std::is_same_v<Sum<T>, T>;

template <class T>
constexpr tilemark_arithmetic NARROW_ARITHMETIC{
    sizeof(T) == 2 ? TILEMARK_UNIT_TENSOR_F16 : TILEMARK_UNIT_TENSOR_TF32, 1};

// The types that a variant takes.
template <class... Types>
struct Elements {
    static constexpr unsigned PRECISIONS = ((1U << Element<Types>::PRECISION) | ...);

    // Returns visit(T{}) for the precision's type, which must be one of these.
    template <class Visit>
    static auto dispatch(tilemark_precision precision, Visit visit) {
        std::common_type_t<decltype(visit(Types{}))...> result{};
        ((precision == Element<Types>::PRECISION ? void(result = visit(Types{})) : void()), ...);
        return result;
    }
};

using BlasElements = Elements<float, double, Complex<float>, Complex<double>>;
using AllElements = Elements<float, double, Complex<float>, Complex<double>, Tf32, Half, BFloat>;

template <class T>
Sum<T> scalar_of(tilemark_scalar value) {
    if constexpr (IS_COMPLEX<T>)
        return T(value.real, value.imag);
    else
        return static_cast<Sum<T>>(value.real);
}

// ---- Between the stored type and the summed one ----

template <class T>
__device__ __forceinline__ Sum<T> widen(T value) {
    if constexpr (std::is_same_v<T, Half>)
        return widen_halves(value.bits)[0];
    else if constexpr (std::is_same_v<T, BFloat>)
        return __uint_as_float(uint32_t{value.bits} << 16);
    else if constexpr (std::is_same_v<T, Tf32>)
        return value.value;
    else
        return value;
}

// Rounds to the nearest, ties to even.
template <class T>
__device__ __forceinline__ T narrow(Sum<T> value) {
    if constexpr (std::is_same_v<T, Half>)
        return {static_cast<uint16_t>(round_to_halves({{value, 0}}))};
    else if constexpr (std::is_same_v<T, BFloat>)
        return {static_cast<uint16_t>(round_to_bfloats({{value, 0}}))};
    else
        return {value};
}

// A value of A or B as it enters a product. Only TF32 changes: to the nearest, ties away from zero.
template <class T>
__device__ __forceinline__ T as_operand(T value) {
    if constexpr (std::is_same_v<T, Tf32>)
        if (value.value == value.value)
            value.value = __uint_as_float((__float_as_uint(value.value) + 0x1000) & 0xffffe000);
    return value;
}

// ---- Arithmetic on summed types ----

__device__ __forceinline__ float multiply_add(float a, float b, float c) { return fmaf(a, b, c); }
__device__ __forceinline__ double multiply_add(double a, double b, double c) { return fma(a, b, c); }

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
