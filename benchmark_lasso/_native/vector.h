/* The leaf loops. Arithmetic is float64; `single` says that the data is stored as float32. */
#pragma once
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* One build runs on any CPU: the loader picks the widest clone that the machine has. */
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__) && __GNUC__ >= 12
#define KERNEL static __attribute__((unused, \
    target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#define HAS_WIDE_VECTORS __builtin_cpu_supports("x86-64-v4")
#elif defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__)
#define KERNEL static __attribute__((unused, target_clones("fma", "default")))
#else
#define KERNEL static __attribute__((unused))
#endif
#ifndef HAS_WIDE_VECTORS
#define HAS_WIDE_VECTORS 0
#endif
#define INLINE static inline __attribute__((always_inline))

/* Compiles the statement once for each value of a flag, so that no loop tests it. */
#define SPLIT(name, condition, ...) \
    if (condition) { const int name = 1; __VA_ARGS__ } else { const int name = 0; __VA_ARGS__ }
#define EACH(c, count) _Pragma("GCC unroll 8") for (int c = 0; c < (count); c++)

typedef double vec __attribute__((vector_size(32)));
typedef double wide_vec __attribute__((vector_size(64)));
#define UNALIGNED(type, pointer) \
    (((struct __attribute__((packed, may_alias)) { type value; } *)(pointer))->value)
#define AT(pointer) UNALIGNED(vec, pointer)

INLINE double entry(const void *x, ptrdiff_t i, int single) {
    return single ? ((const float *)x)[i] : ((const double *)x)[i];
}
INLINE double total(vec a) { return (a[0] + a[2]) + (a[1] + a[3]); }
INLINE vec totals(const vec *a) {
    vec low = (vec){a[0][0], a[1][0], a[0][2], a[1][2]} + (vec){a[0][1], a[1][1], a[0][3], a[1][3]};
    vec high = (vec){a[2][0], a[3][0], a[2][2], a[3][2]} + (vec){a[2][1], a[3][1], a[2][3], a[3][3]};
    return (vec){low[0], low[1], high[0], high[1]} + (vec){low[2], low[3], high[2], high[3]};
}

/* Runs a loop on `lanes` of 64 bytes, where the CPU has them, and then on `lanes` of 32, which
   take what is left. Each holds LANES numbers of the given type. */
#define EACH_WIDTH(type, ...) \
    if (HAS_WIDE_VECTORS) AT_WIDTH(type, 64, __VA_ARGS__) AT_WIDTH(type, 32, __VA_ARGS__)
#define AT_WIDTH(type, bytes, ...) { \
    enum { LANES = bytes / sizeof(type) }; \
    typedef type lanes __attribute__((vector_size(bytes))); \
    __VA_ARGS__ }
#define LANES_AT(pointer) UNALIGNED(lanes, pointer)
/* Floats are listed one by one, which is the only form that GCC 12 widens in one instruction. */
#define ENTRIES(x, i, single) ({ \
    const float *at = (const float *)(x) + (i); \
    lanes loaded; \
    if (single) loaded = __builtin_choose_expr(LANES == 4, ((vec){at[0], at[1], at[2], at[3]}), \
        ((wide_vec){at[0], at[1], at[2], at[3], at[4], at[5], at[6], at[7]})); \
    else loaded = LANES_AT((const double *)(x) + (i)); \
    loaded; })
/* Adds the halves of 64 bytes together, to give a vector of 32. */
#define FOLDED(type, value) ({ \
    const union { lanes whole; type half[2]; } both = {value}; \
    type folded = both.half[0]; \
    if (sizeof(lanes) == 64) folded += both.half[1]; \
    folded; })

/* ---- Plain vectors. ---- */

KERNEL double dot(const double *x, const double *v, ptrdiff_t n) {
    vec sum[4] = {{0}};
    double rest = 0;
    ptrdiff_t i = 0;
    for (; i + 16 <= n; i += 16) EACH(c, 4) sum[c] += AT(x + i + 4 * c) * AT(v + i + 4 * c);
    for (; i < n; i++) rest += x[i] * v[i];
    return total((sum[0] + sum[1]) + (sum[2] + sum[3])) + rest;
}

/* The sum of x - shift, times `weight` unless that is NULL. */
KERNEL double sum_of(const double *x, double shift, const double *weight, ptrdiff_t n) {
    vec sum[4] = {{0}};
    double rest = 0;
    ptrdiff_t i = 0;
    SPLIT(w, weight, for (; i + 16 <= n; i += 16) EACH(c, 4) {
        vec a = AT(x + i + 4 * c) - shift;
        sum[c] += w ? a * AT(weight + i + 4 * c) : a;
    })
    for (; i < n; i++) rest += (x[i] - shift) * (weight ? weight[i] : 1);
    return total((sum[0] + sum[1]) + (sum[2] + sum[3])) + rest;
}

KERNEL void axpy(double a, const double *x, double *restrict v, ptrdiff_t n) {
    for (ptrdiff_t i = 0; i < n; i++) v[i] += a * x[i];
}

/* v = (x - shift) * scale. A NULL scale means ones. */
KERNEL void column_copy(const void *x, int single, double shift, const double *scale,
                        ptrdiff_t n, double *restrict v) {
    SPLIT(f, single, SPLIT(s, scale,
        for (ptrdiff_t i = 0; i < n; i++) v[i] = (entry(x, i, f) - shift) * (s ? scale[i] : 1);
    ))
}

/* v = (x - first - second) * scale, in that order. */
KERNEL void centre(const double *x, double first, double second, const double *scale, ptrdiff_t n,
                   double *restrict v) {
    SPLIT(s, scale,
        for (ptrdiff_t i = 0; i < n; i++) v[i] = (x[i] - first - second) * (s ? scale[i] : 1);
    )
}

/* ---- Four contiguous lines at once, which share their loads of v. ---- */

typedef struct { const void *x[4]; double shift[4]; } quad;

/* out = the four sums of weight * (x - shift), of weight * (x - shift)^2, of v * (x - shift). */
KERNEL void quad_moments(const quad *q, int single, ptrdiff_t n, const double *weight,
                         const double *v, double *out) {
    vec sum[12] = {{0}};
    ptrdiff_t i = 0;
    EACH_WIDTH(double,
        lanes part[12] = {{0}};
        SPLIT(f, single, SPLIT(w, weight, for (; i + LANES <= n; i += LANES) EACH(c, 4) {
            lanes a = ENTRIES(q->x[c], i, f) - q->shift[c];
            lanes b = w ? a * LANES_AT(weight + i) : a;
            part[c] += b;
            part[4 + c] += a * b;
            part[8 + c] += a * LANES_AT(v + i);
        }))
        EACH(m, 3) EACH(c, 4) sum[4 * m + c] += FOLDED(vec, part[4 * m + c]);
    )
    EACH(m, 3) AT(out + 4 * m) = totals(sum + 4 * m);
    for (; i < n; i++) EACH(c, 4) {
        double a = entry(q->x[c], i, single) - q->shift[c], b = weight ? a * weight[i] : a;
        out[c] += b;
        out[4 + c] += a * b;
        out[8 + c] += a * v[i];
    }
}

/* out[4 m + c] = (x[c] - shift[c]) . v[m], for up to four vectors. */
INLINE void quad_products(const quad *q, int single, ptrdiff_t n, const double *const *v,
                          int vectors, double *out) {
    vec sum[16] = {{0}};
    ptrdiff_t i = 0;
    EACH_WIDTH(double,
        lanes part[16] = {{0}};
        SPLIT(f, single, for (; i + LANES <= n; i += LANES) EACH(c, 4) {
            lanes a = ENTRIES(q->x[c], i, f) - q->shift[c];
            EACH(m, vectors) part[4 * m + c] += a * LANES_AT(v[m] + i);
        })
        EACH(m, vectors) EACH(c, 4) sum[4 * m + c] += FOLDED(vec, part[4 * m + c]);
    )
    EACH(m, vectors) {
        vec result = totals(sum + 4 * m);
        for (ptrdiff_t t = i; t < n; t++) {
            vec a = {entry(q->x[0], t, single), entry(q->x[1], t, single),
                     entry(q->x[2], t, single), entry(q->x[3], t, single)};
            result += (a - AT(q->shift)) * v[m][t];
        }
        AT(out + 4 * m) = result;
    }
}

/* out[c] = (x[c] - shift[c]) . v */
KERNEL void quad_dots(const quad *q, int single, ptrdiff_t n, const double *v, double *out) {
    quad_products(q, single, n, &v, 1, out);
}

/* out[j] = (column j - shifts[j]) . v. One column from each quarter makes four unbroken streams. */
KERNEL void column_dots(const char *data, ptrdiff_t stride, int single, ptrdiff_t n, ptrdiff_t p,
                        const double *shifts, const double *v, double *out) {
    const ptrdiff_t quarter = (p + 3) / 4;
    for (ptrdiff_t first = 0; first < quarter; first++) {
        quad q;
        ptrdiff_t j[4];
        double sums[4];
        EACH(c, 4) {
            j[c] = first + c * quarter < p ? first + c * quarter : p - 1;
            q.x[c] = data + j[c] * stride;
            q.shift[c] = shifts[j[c]];
        }
        quad_products(&q, single, n, &v, 1, sums);
        EACH(c, 4) out[j[c]] = sums[c];
    }
}

/* out[j ld + c] += (x[c] - shift[c]) . v[j], for c < width. Only AVX-512 has the registers to
   take four vectors at a time. */
KERNEL void quad_cross(const quad *q, int width, int single, ptrdiff_t n, const double *const *v,
                       int count, double *out, ptrdiff_t ld) {
    double sums[16];
    for (int j = 0, taken; j < count; j += taken) {
        if (HAS_WIDE_VECTORS && j + 4 <= count) quad_products(q, single, n, v + j, taken = 4, sums);
        else if (j + 2 <= count) quad_products(q, single, n, v + j, taken = 2, sums);
        else quad_products(q, single, n, v + j, taken = 1, sums);
        for (int m = 0; m < taken; m++) {
            if (width == 4) AT(out + (j + m) * ld) += AT(sums + 4 * m);
            else for (int c = 0; c < width; c++) out[(j + m) * ld + c] += sums[4 * m + c];
        }
    }
}

/* out[j ld + c] += (x[c] - shift[c]) . (x[j] - shift[j]), for c <= j. */
KERNEL void quad_gram(const quad *q, int single, ptrdiff_t n, double *out, ptrdiff_t ld) {
    ptrdiff_t i = 0;
    EACH_WIDTH(double,
        lanes sum[4][4] = {{{0}}}, a[4] = {{0}};
        SPLIT(f, single, for (; i + LANES <= n; i += LANES) EACH(j, 4) {
            a[j] = ENTRIES(q->x[j], i, f) - q->shift[j];
            EACH(c, j + 1) sum[j][c] += a[c] * a[j];
        })
        EACH(j, 4) EACH(c, j + 1) out[j * ld + c] += total(FOLDED(vec, sum[j][c]));
    )
    for (double a[4]; i < n; i++) EACH(j, 4) {
        a[j] = entry(q->x[j], i, single) - q->shift[j];
        EACH(c, j + 1) out[j * ld + c] += a[c] * a[j];
    }
}

/* v += sum of a[c] * (x[c] - shift[c]) */
KERNEL void quad_axpy(const quad *q, int single, ptrdiff_t n, const double *coefficients,
                      double *restrict v) {
    const quad p = *q;
    const vec a = AT(coefficients);
    SPLIT(f, single,
        for (ptrdiff_t i = 0; i < n; i++) {
            double sum = v[i];
            EACH(c, 4) sum += a[c] * (entry(p.x[c], i, f) - p.shift[c]);
            v[i] = sum;
        }
    )
}

/* ---- One sparse column: entries [start, stop) of a CSC matrix, less `shift`. ---- */

typedef struct { const void *values, *rows, *starts; int single, wide; } csc;

INLINE ptrdiff_t index_at(const void *x, ptrdiff_t i, int wide) {
    return wide ? ((const int64_t *)x)[i] : ((const int32_t *)x)[i];
}
#define EACH_STORED(m, j, ...) SPLIT(f, (m)->single, SPLIT(w, (m)->wide, \
    const void *values = (m)->values, *rows = (m)->rows; \
    const ptrdiff_t stop = index_at((m)->starts, (j) + 1, w); \
    for (ptrdiff_t at = index_at((m)->starts, j, w); at < stop; at++) { \
        const ptrdiff_t i = index_at(rows, at, w); \
        const double x = entry(values, at, f) - shift; \
        __VA_ARGS__ \
    }))

/* As quad_moments. Returns 0, early, unless the rows increase strictly and stay below n. */
INLINE int sparse_moments(const csc *m, ptrdiff_t j, double shift, ptrdiff_t n,
                          const double *weight, const double *v, double *out) {
    double sum = 0, squares = 0, cross = 0;
    ptrdiff_t last = -1;
    SPLIT(s, weight, EACH_STORED(m, j,
        if (i <= last || i >= n) return 0;
        last = i;
        double b = s ? x * weight[i] : x;
        sum += b;
        squares += x * b;
        cross += x * v[i];
    ))
    out[0] = sum; out[1] = squares; out[2] = cross;
    return 1;
}

INLINE double sparse_dot(const csc *m, ptrdiff_t j, double shift, const double *v) {
    double sum[4] = {0};
    SPLIT(f, m->single, SPLIT(w, m->wide,
        ptrdiff_t at = index_at(m->starts, j, w), stop = index_at(m->starts, j + 1, w);
        if (stop - at >= 16) for (; at + 4 <= stop; at += 4) EACH(c, 4)
            sum[c] += (entry(m->values, at + c, f) - shift) * v[index_at(m->rows, at + c, w)];
        for (; at < stop; at++)
            sum[0] += (entry(m->values, at, f) - shift) * v[index_at(m->rows, at, w)];
    ))
    return (sum[0] + sum[1]) + (sum[2] + sum[3]);
}

INLINE void sparse_prefetch(const csc *m, ptrdiff_t j) {
    const ptrdiff_t at = index_at(m->starts, j, m->wide);
    __builtin_prefetch((const char *)m->values + at * (m->single ? 4 : 8));
    __builtin_prefetch((const char *)m->values + at * (m->single ? 4 : 8) + 64);
    __builtin_prefetch((const char *)m->rows + at * (m->wide ? 8 : 4));
}

INLINE void sparse_axpy(const csc *m, ptrdiff_t j, double shift, double a, double *restrict v) {
    EACH_STORED(m, j, v[i] += a * x;)
}

/* Eight columns, interleaved. Row i is line[i] of `values`; line 0 is zeros, for unused rows. */
typedef struct { int *line; double *values; int n_lines; } octet;

INLINE void octet_put(octet *o, int place, const csc *m, ptrdiff_t j, double shift,
                      const double *weight) {
    EACH_STORED(m, j,
        if (!o->line[i]) memset(o->values + 8 * (ptrdiff_t)(o->line[i] = ++o->n_lines), 0, 64);
        o->values[8 * (ptrdiff_t)o->line[i] + place] = weight ? x * weight[i] : x;
    )
}

INLINE void octet_forget(octet *o, const csc *m, ptrdiff_t j) {
    const double shift = 0;
    EACH_STORED(m, j, (void)x; o->line[i] = 0;)
    o->n_lines = 0;
}

KERNEL void octet_dots(const octet *o, const csc *m, ptrdiff_t j, double shift, double *out) {
    vec low = {0}, high = {0};
    EACH_STORED(m, j,
        const double *eight = o->values + 8 * (ptrdiff_t)o->line[i];
        low += x * AT(eight);
        high += x * AT(eight + 4);
    )
    AT(out) = low;
    AT(out + 4) = high;
}

/* ---- Solver state. ---- */

/* A Givens rotation of (x, v) that writes the first result to `to`. */
KERNEL void rotate(const double *restrict x, double *restrict v, double cosine, double sine,
                   ptrdiff_t n, double *restrict to) {
    for (ptrdiff_t i = 0; i < n; i++) {
        to[i] = cosine * x[i] + sine * v[i];
        v[i] = cosine * v[i] - sine * x[i];
    }
}

KERNEL void narrow_ratios(const double *top, const double *bottom, double factor, ptrdiff_t n,
                          float *restrict out) {
    for (ptrdiff_t i = 0; i < n; i++) out[i] = (float)(top[i] * factor / bottom[i]);
}

/* flag[i] = |sum of a[c] x[c][i]| + radius >= level * bar[i]. A NaN sum meets any bar but NaN. */
KERNEL void flag_reachable(const float *const *x, const float *a, int terms, float radius,
                           float level, const float *bar, ptrdiff_t start, ptrdiff_t n,
                           char *restrict flag) {
    const float *x0 = x[0] + start, *x1 = x[1] + start, *x2 = x[2] + start, *x3 = x[3] + start;
    const float a0 = a[0], a1 = a[1], a2 = a[2], a3 = a[3];
    SPLIT(many, terms > 1,
        for (ptrdiff_t i = 0; i < n; i++) {
            float sum = many ? a0 * x0[i] + a1 * x1[i] + a2 * x2[i] + a3 * x3[i] : a0 * x0[i];
            flag[i] = !(fabsf(sum) + radius < level * bar[start + i]) & !isnan(bar[start + i]);
        }
    )
}
