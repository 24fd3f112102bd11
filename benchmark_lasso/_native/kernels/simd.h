/* What the loops are written in. Each is written once, for vectors of any width, and FASTEST picks
   the widest build that the processor runs. */
#pragma once
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#if defined(__AVX512F__)
#define VECTOR_BYTES 64
#define WHOLE(name) _mm512_##name
#elif defined(__AVX2__)
#define VECTOR_BYTES 32
#define WHOLE(name) _mm256_##name
#else
#define VECTOR_BYTES 16
#endif
#ifdef WHOLE
#include <immintrin.h>
#endif

#define INLINE static inline __attribute__((always_inline))
#ifdef DEFINE_KERNELS
#define AT_WIDTH(name, bytes) name##_##bytes
#define NAMED(name, bytes) AT_WIDTH(name, bytes)
#define KERNEL(type, name, ...) type NAMED(name, BUILD_BYTES)(__VA_ARGS__)
#else
#define KERNEL(type, name, ...) \
    type name##_16(__VA_ARGS__), name##_32(__VA_ARGS__), name##_64(__VA_ARGS__); \
    static inline __attribute__((unused)) type name##_body(__VA_ARGS__)
#endif
#define HAS_AVX2 (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
#define HAS_AVX512 (__builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw"))
#if WIDEST_BYTES == 64
#define FASTEST(name) (HAS_AVX512 ? name##_64 : HAS_AVX2 ? name##_32 : name##_16)
#elif WIDEST_BYTES == 32
#define FASTEST(name) (HAS_AVX2 ? name##_32 : name##_16)
#else
#define FASTEST(name) name##_16
#endif

/* How the entries of X are stored. Arithmetic on them is float64. */
enum { FLOAT64, FLOAT32, INT8, UINT8 };

/* These compile a statement once for each value of a flag or a kind, so that no loop tests it. */
#define SPLIT(name, condition, ...) \
    if (condition) { const int name = 1; __VA_ARGS__ } else { const int name = 0; __VA_ARGS__ }
#define EACH_KIND(name, kind, ...) \
    if ((kind) == FLOAT64) { const int name = FLOAT64; __VA_ARGS__ } \
    else if ((kind) == FLOAT32) { const int name = FLOAT32; __VA_ARGS__ } \
    else if ((kind) == INT8) { const int name = INT8; __VA_ARGS__ } \
    else { const int name = UINT8; __VA_ARGS__ }
#define EACH(c, count) _Pragma("GCC unroll 8") for (int c = 0; c < (count); c++)
/* Visits [0, n) a vector at a time. `some` of its lanes, from i on, are in range. */
#define EACH_VECTOR(i, n, lanes, ...) { \
    ptrdiff_t i = 0; \
    for (; i + (lanes) <= (n); i += (lanes)) { const int some = (lanes); __VA_ARGS__ } \
    if (i < (n)) { const int some = (n) - i; __VA_ARGS__ } }

enum { LANES = VECTOR_BYTES / 8, FLOAT_LANES = VECTOR_BYTES / 4 };
typedef double vec __attribute__((vector_size(VECTOR_BYTES)));
typedef float floats __attribute__((vector_size(VECTOR_BYTES)));
typedef int32_t ints __attribute__((vector_size(VECTOR_BYTES)));
typedef uint32_t words __attribute__((vector_size(VECTOR_BYTES)));
typedef float half_floats __attribute__((vector_size(VECTOR_BYTES / 2)));
typedef double four __attribute__((vector_size(32)));
typedef float four_floats __attribute__((vector_size(16)));
#define AT(type, pointer) (((struct __attribute__((packed, may_alias)) { type at; } *)(pointer))->at)

/* Else the compiler would load the vector again for each use. */
#ifdef WHOLE
#define IN_REGISTER(a) __asm__("" : "+v"(a))
#else
#define IN_REGISTER(a) (void)(a)
#endif

INLINE ptrdiff_t least(ptrdiff_t a, ptrdiff_t b) { return a < b ? a : b; }
INLINE ptrdiff_t size_of(int kind) { return kind == FLOAT64 ? 8 : kind == FLOAT32 ? 4 : 1; }

INLINE double entry(const void *x, ptrdiff_t i, int kind) {
    return kind == FLOAT64 ? ((const double *)x)[i] : kind == FLOAT32 ? ((const float *)x)[i]
           : kind == INT8 ? ((const int8_t *)x)[i] : ((const uint8_t *)x)[i];
}

#if VECTOR_BYTES == 32
/* A byte put in the mantissa of 4096 is added to it, which is twice as quick as a conversion. */
INLINE vec centred_bytes(const char *at, int kind, vec shift, int some) {
    typedef int64_t longs __attribute__((vector_size(32)));
    const longs lane = {0, 1, 2, 3}, to_sixth_byte = ~(255L << 40) | lane << 40;
    const double zero = kind == INT8 ? 4096 + 128 : 4096;
    uint32_t bytes = some == LANES ? AT(uint32_t, at) : 0;
    if (some < LANES) EACH(c, 3) if (c < some) bytes |= (uint8_t)at[c] << 8 * c;
    const __m256i placed = _mm256_shuffle_epi8(_mm256_set1_epi32(bytes), (__m256i)to_sixth_byte);
    const vec all = (vec)((longs)placed ^ (longs)(zero - (vec){0})) - (shift + zero);
    return some == LANES ? all : (vec)((longs)all & (lane < some));
}
#endif

/* x[i + c] - shift[c] in the first `some` lanes, and zeros in the rest. */
INLINE vec centred(const void *x, ptrdiff_t i, int kind, vec shift, int some) {
    const char *at = (const char *)x + i * size_of(kind);
    if (some == LANES && kind == FLOAT64) return AT(vec, at) - shift;
#ifdef WHOLE
    if (some == LANES && kind == FLOAT32) return WHOLE(cvtps_pd)(AT(half_floats, at)) - shift;
#endif
#if VECTOR_BYTES == 64
    const __mmask8 mask = (1 << some) - 1;
    if (some < LANES) shift = _mm512_maskz_mov_pd(mask, shift);
    if (kind == FLOAT64) return _mm512_maskz_loadu_pd(mask, at) - shift;
    if (kind == FLOAT32) return _mm512_cvtps_pd(_mm256_maskz_loadu_ps(mask, at)) - shift;
    const __m128i bytes = some == LANES ? _mm_loadl_epi64((const void *)at)
                                        : _mm_maskz_loadu_epi8(mask, at);
    return _mm512_cvtepi32_pd(
        kind == INT8 ? _mm256_cvtepi8_epi32(bytes) : _mm256_cvtepu8_epi32(bytes)) - shift;
#else
#if VECTOR_BYTES == 32
    if (size_of(kind) == 1) return centred_bytes(at, kind, shift, some);
#endif
    vec result = {0};
    EACH(c, LANES) if (c < some) result[c] = entry(at, c, kind) - shift[c];
    return result;
#endif
}

INLINE vec spread(double a) { return a - (vec){0}; }
INLINE vec load(const double *x, int some) { return centred(x, 0, FLOAT64, (vec){0}, some); }

INLINE void store(double *to, vec a, int some) {
    if (some == LANES) AT(vec, to) = a;
#if VECTOR_BYTES == 64
    else _mm512_mask_storeu_pd(to, (1 << some) - 1, a);
#else
    else EACH(c, LANES) if (c < some) to[c] = a[c];
#endif
}

/* (x - shift) * row_factor * factor as float32, like `centred`. A NULL row_factor means ones. */
INLINE floats narrowed(const void *x, ptrdiff_t i, int kind, double shift,
                       const double *row_factor, double factor, int some) {
    union { floats whole; half_floats half[2]; } result = {{0}};
    EACH(h, 2) if (some > h * LANES) {
        const int part = least(some - h * LANES, LANES);
        vec a = centred(x, i + h * LANES, kind, spread(shift), part) * factor;
        if (row_factor) a *= load(row_factor + i + h * LANES, part);
        result.half[h] = __builtin_convertvector(a, half_floats);
    }
#if VECTOR_BYTES == 64
    return _mm512_insertf32x8(_mm512_castps256_ps512(result.half[0]), result.half[1], 1);
#elif VECTOR_BYTES == 32
    return _mm256_set_m128(result.half[1], result.half[0]);
#else
    return result.whole;
#endif
}

INLINE four folded(vec a) {
#if VECTOR_BYTES == 64
    return (four){a[0], a[1], a[2], a[3]} + (four){a[4], a[5], a[6], a[7]};
#elif VECTOR_BYTES == 32
    return a;
#else
    return (four){a[0], a[1], 0, 0};
#endif
}

INLINE double total(vec a) {
    const four b = folded(a);
    return (b[0] + b[2]) + (b[1] + b[3]);
}

/* The totals of four vectors. */
INLINE four totals(const vec *v) {
    const four a = folded(v[0]), b = folded(v[1]), c = folded(v[2]), d = folded(v[3]);
    const four low = (four){a[0], b[0], a[2], b[2]} + (four){a[1], b[1], a[3], b[3]};
    const four high = (four){c[0], d[0], c[2], d[2]} + (four){c[1], d[1], c[3], d[3]};
    return (four){low[0], low[1], high[0], high[1]} + (four){low[2], low[3], high[2], high[3]};
}

INLINE four_floats folded_floats(floats a) {
#if VECTOR_BYTES == 64
    const __m256 b = _mm512_castps512_ps256(a) + _mm512_extractf32x8_ps(a, 1);
#elif VECTOR_BYTES == 32
    const __m256 b = a;
#endif
#ifdef WHOLE
    return _mm256_castps256_ps128(b) + _mm256_extractf128_ps(b, 1);
#else
    return a;
#endif
}

INLINE float total_of_four(four_floats a) { return (a[0] + a[2]) + (a[1] + a[3]); }
