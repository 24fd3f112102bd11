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

/* Visits a column that is not empty, four entries at a time: `x` holds their values, and `i` their
   rows. The last four are padded by repeats, which are not `present` and have zero for x. So a short
   column, of which text has mostly, costs no mispredicted branch. */
enum { AHEAD = 96 };
static const double PRESENT[7] = {1, 1, 1, 1};
#define EACH_FOUR(...) { \
    ptrdiff_t i[4]; \
    for (; at + 4 < stop; at += 4) { \
        const four x = {VALUE(at), VALUE(at + 1), VALUE(at + 2), VALUE(at + 3)}; \
        const int present = 4; \
        __builtin_prefetch((const char *)values + (at + AHEAD) * (f ? 4 : 8)); \
        EACH(c, 4) i[c] = ROW(at + c); \
        __VA_ARGS__ \
    } \
    const int present = stop - at; \
    const ptrdiff_t second = least(at + 1, stop - 1), third = least(at + 2, stop - 1); \
    const four x = (four){VALUE(at), VALUE(second), VALUE(third), VALUE(stop - 1)} \
                   * AT(four, PRESENT + 4 - present); \
    i[0] = ROW(at), i[1] = ROW(second), i[2] = ROW(third), i[3] = ROW(stop - 1); \
    __VA_ARGS__ }

INLINE four at_rows(const double *v, const ptrdiff_t *i) {
    return (four){v[i[0]], v[i[1]], v[i[2]], v[i[3]]};
}
INLINE double sum_of_four(four a) { return (a[0] + a[2]) + (a[1] + a[3]); }

/* out = the sums of weight * x, of weight * x^2 and of v * x, over column j. Returns 0 unless its
   rows increase strictly and stay below n. */
KERNEL(int, sparse_moments, const csc *m, ptrdiff_t j, double shift, size_t n,
       const double *weight, const double *v, double *out) {
    four sum = {0}, squares = {0}, cross = {0};
    ptrdiff_t last = -1, unsorted = 0;
    EACH_FORMAT(m, if (at < stop) EACH_FOUR(
        EACH(c, 4) {
            if ((size_t)i[c] >= n) return 0;
            unsorted |= (i[c] <= last) & (c < present);
            last = i[c];
        }
        const four weighted = weight ? x * at_rows(weight, i) : x;
        sum += weighted;
        squares += x * weighted;
        cross += x * at_rows(v, i);
    ))
    out[0] = sum_of_four(sum), out[1] = sum_of_four(squares), out[2] = sum_of_four(cross);
    return !unsorted;
}

INLINE void sparse_prefetch(const csc *m, ptrdiff_t j) {
    const ptrdiff_t at = index_at(m->starts, j, m->wide);
    EACH(c, 4) __builtin_prefetch((const char *)m->values + at * (m->single ? 4 : 8) + 64 * c);
    EACH(c, 2) __builtin_prefetch((const char *)m->rows + at * (m->wide ? 8 : 4) + 64 * c);
}

/* The part of column j's mean that is taken off its stored entries; `offset` is the rest. */
INLINE double shift_of(const double *mean, const double *offset, ptrdiff_t j) {
    return offset[j] == mean[j] ? 0 : mean[j];
}

/* out[c] = columns[c] . v, centred, for start <= c < end. `sum_v` is the sum of v. */
KERNEL(void, sparse_dots, const csc *matrix, const int *columns, ptrdiff_t start, ptrdiff_t end,
       const double *mean, const double *offset, const double *v, double sum_v,
       double *restrict out) {
    const csc m = *matrix;
    for (ptrdiff_t c = start; c < end; c++) {
        const ptrdiff_t j = columns ? columns[c] : c;
        const double shift = shift_of(mean, offset, j);
        four sum = {0};
        if (columns && c + 2 < end) sparse_prefetch(&m, columns[c + 2]);
        EACH_FORMAT(&m, if (at < stop) EACH_FOUR((void)present; sum += x * at_rows(v, i);))
        out[c] = sum_of_four(sum) - offset[j] * sum_v;
    }
}

INLINE void sparse_axpy(const csc *m, ptrdiff_t j, double shift, double a, double *restrict v) {
    EACH_FORMAT(m, _Pragma("GCC unroll 4") for (; at < stop; at++) v[ROW(at)] += a * VALUE(at);)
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
