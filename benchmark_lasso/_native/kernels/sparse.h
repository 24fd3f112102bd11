/* Loops over the columns of a CSC matrix. Each stored entry is read less its column's `shift`. */
#pragma once
#include "simd.h"

typedef struct { const void *values, *rows, *starts; int single, wide; } csc;

INLINE ptrdiff_t index_at(const void *x, ptrdiff_t i, int wide) {
    return wide ? ((const int64_t *)x)[i] : ((const int32_t *)x)[i];
}

#define EACH_FORMAT(m, ...) SPLIT(f, (m)->single, SPLIT(w, (m)->wide, \
    const void *values = (m)->values, *rows = (m)->rows; \
    ptrdiff_t at = index_at((m)->starts, j, w); \
    const ptrdiff_t stop = index_at((m)->starts, j + 1, w); \
    __VA_ARGS__))
#define VALUE(at) (entry(values, at, f ? FLOAT32 : FLOAT64) - shift)
#define ROW(at) index_at(rows, at, w)

/* out = the sums of weight * x, of weight * x^2 and of v * x, over column j. Returns 0, early,
   unless its rows increase strictly and stay below n. */
INLINE int sparse_moments(const csc *m, ptrdiff_t j, double shift, ptrdiff_t n,
                          const double *weight, const double *v, double *out) {
    double sum = 0, squares = 0, cross = 0;
    ptrdiff_t last = -1;
    SPLIT(s, weight, EACH_FORMAT(m, for (; at < stop; at++) {
        const ptrdiff_t i = ROW(at);
        if (i <= last || i >= n) return 0;
        last = i;
        const double x = VALUE(at), b = s ? x * weight[i] : x;
        sum += b;
        squares += x * b;
        cross += x * v[i];
    }))
    out[0] = sum; out[1] = squares; out[2] = cross;
    return 1;
}

INLINE double sparse_dot(const csc *m, ptrdiff_t j, double shift, const double *v) {
    double sum[4] = {0};
    EACH_FORMAT(m,
        if (stop - at >= 16) for (; at + 4 <= stop; at += 4)
            EACH(c, 4) sum[c] += VALUE(at + c) * v[ROW(at + c)];
        for (; at < stop; at++) sum[0] += VALUE(at) * v[ROW(at)];
    )
    return (sum[0] + sum[1]) + (sum[2] + sum[3]);
}

INLINE void sparse_prefetch(const csc *m, ptrdiff_t j) {
    const ptrdiff_t at = index_at(m->starts, j, m->wide);
    EACH(c, 4) __builtin_prefetch((const char *)m->values + at * (m->single ? 4 : 8) + 64 * c);
    EACH(c, 2) __builtin_prefetch((const char *)m->rows + at * (m->wide ? 8 : 4) + 64 * c);
}

INLINE void sparse_axpy(const csc *m, ptrdiff_t j, double shift, double a, double *restrict v) {
    EACH_FORMAT(m, for (; at < stop; at++) v[ROW(at)] += a * VALUE(at);)
}

/* Eight columns, interleaved. Row i is line[i] of `values`; line 0 is zeros, for unused rows. */
typedef struct { int *line; double *values; int n_lines; } octet;

INLINE void octet_put(octet *o, int place, const csc *m, ptrdiff_t j, double shift,
                      const double *weight) {
    EACH_FORMAT(m, for (; at < stop; at++) {
        const ptrdiff_t i = ROW(at);
        if (!o->line[i]) memset(o->values + 8 * (ptrdiff_t)(o->line[i] = ++o->n_lines), 0, 64);
        o->values[8 * (ptrdiff_t)o->line[i] + place] = VALUE(at) * (weight ? weight[i] : 1);
    })
}

INLINE void octet_forget(octet *o, const csc *m, ptrdiff_t j) {
    EACH_FORMAT(m, (void)values, (void)f; for (; at < stop; at++) o->line[ROW(at)] = 0;)
    o->n_lines = 0;
}

KERNEL(void, octet_dots, const octet *o, const csc *m, ptrdiff_t j, double shift, double *out) {
    enum { PARTS = 8 / LANES };
    vec sum[2][PARTS] = {{{0}}};
    EACH_FORMAT(m, for (; at < stop; at += 2) EACH(c, 2) if (at + c < stop) {
        const double *eight = o->values + 8 * (ptrdiff_t)o->line[ROW(at + c)];
        EACH(h, PARTS) sum[c][h] += VALUE(at + c) * AT(vec, eight + h * LANES);
    })
    EACH(h, PARTS) AT(vec, out + h * LANES) = sum[0][h] + sum[1][h];
}
