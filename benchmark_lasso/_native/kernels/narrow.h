/* The low-precision loops of coordinate descent. */
#pragma once
#include "columns.h"
#include "sparse.h"

/* A header of 32 bytes, and then the entries. A dense column has 16-bit floats, padded with zeros
   like the vectors, and is those times `factor`. A sparse one has `groups` of four entries, and is
   those less `offset` times a fixed unit vector, which centres it. */
typedef struct { double offset, factor; int64_t groups, is_dense; } narrow_column;
typedef struct { int32_t row[4]; four_floats value; } entry_group;

/* A combination of columns. `length` is a multiple of NARROW_BLOCK. Four more floats follow, for
   the entries that pad a group. */
enum { NARROW_BLOCK = 32 };
typedef struct { float *values; ptrdiff_t length; double offset; } narrow_vector;

/* 16-bit floats are IEEE's where the processor converts them, and otherwise bfloat16. */
typedef uint16_t halves __attribute__((vector_size(VECTOR_BYTES / 2)));
#ifdef WHOLE
typedef long long half_register __attribute__((vector_size(VECTOR_BYTES / 2)));
INLINE floats widened(const uint16_t *x) { return WHOLE(cvtph_ps)(AT(half_register, x)); }
INLINE halves halved(floats a) { return (halves)WHOLE(cvtps_ph)(a, 0); }
#else
INLINE floats widened(const uint16_t *x) {
    return (floats)(__builtin_convertvector(AT(halves, x), words) << 16);
}
INLINE halves halved(floats a) { return __builtin_convertvector(((words)a + 0x8000) >> 16, halves); }
#endif

/* v += a x, and then returns y . v. Either may be NULL. */
KERNEL(float, dense_step, const uint16_t *x, float a, const uint16_t *y, float *restrict v,
       ptrdiff_t length) {
    floats sum[4] = {{0}};
    SPLIT(update, x, SPLIT(product, y, EACH_VECTOR(i, length, 4 * FLOAT_LANES,
        EACH(c, 4) if (c * FLOAT_LANES < some) {
            const ptrdiff_t at = i + c * FLOAT_LANES;
            floats entries = AT(floats, v + at);
            if (update) AT(floats, v + at) = entries += a * widened(x + at);
            if (product) sum[c] += widened(y + at) * entries;
        }
    )))
    return total_of_four(folded_floats((sum[0] + sum[1]) + (sum[2] + sum[3])));
}

INLINE four_floats gathered(const entry_group *g, const float *v) {
    return (four_floats){v[g->row[0]], v[g->row[1]], v[g->row[2]], v[g->row[3]]};
}

/* As dense_step. */
KERNEL(float, sparse_step, const narrow_column *x, float a, const narrow_column *y,
       float *restrict v) {
    four_floats sum = {0};
    if (x) for (const entry_group *g = (const void *)(x + 1), *end = g + x->groups; g < end; g++)
        EACH(c, 4) v[g->row[c]] += a * g->value[c];
    if (y) for (const entry_group *g = (const void *)(y + 1), *end = g + y->groups; g < end; g++)
        sum += g->value * gathered(g, v);
    return total_of_four(sum);
}

KERNEL(float, float_dot, const float *u, const float *v, ptrdiff_t length) {
    floats sum[2] = {{0}};
    for (ptrdiff_t i = 0; i < length; i += 2 * FLOAT_LANES) EACH(c, 2)
        sum[c] += AT(floats, u + i + c * FLOAT_LANES) * AT(floats, v + i + c * FLOAT_LANES);
    return total_of_four(folded_floats(sum[0] + sum[1]));
}

/* v = a v + b u. With a = 0, v need not have been set. */
KERNEL(void, narrow_mix, double a, narrow_vector *v, double b, const narrow_vector *u) {
    float *restrict to = v->values;
    const float *from = u->values;
    const ptrdiff_t length = v->length;
    SPLIT(keep, a != 0, for (ptrdiff_t i = 0; i < length; i++)
        to[i] = keep ? (float)a * to[i] + (float)b * from[i] : (float)b * from[i];)
    v->offset = (a != 0 ? a * v->offset : 0) + b * u->offset;
}

/* Writes (x - shift) * row_factor / norm to a dense column, from `row` on, which is a multiple of
   NARROW_BLOCK. Its `factor` must be set. */
KERNEL(void, narrow_dense, const void *x, int kind, double shift, const double *row_factor,
       double norm, ptrdiff_t row, ptrdiff_t n, narrow_column *column) {
    uint16_t *to = (uint16_t *)(column + 1) + row;
    const double factor = 1 / (norm * column->factor);
    if (n % NARROW_BLOCK) memset(to + n - n % NARROW_BLOCK, 0, 2 * NARROW_BLOCK);
    EACH_KIND(k, kind, EACH_VECTOR(i, n, FLOAT_LANES,
        AT(halves, to + i) = halved(narrowed(x, i, k, shift, row_factor, factor, some));
    ))
}

/* Writes the stored entries of column j, times row_factor / norm. `spare` is the vectors' length. */
INLINE void narrow_sparse(const csc *m, ptrdiff_t j, const double *row_factor, double norm,
                          ptrdiff_t spare, narrow_column *column) {
    const double shift = 0, factor = 1 / norm;
    entry_group *g = (entry_group *)(column + 1);
    EACH_FORMAT(m, for (; at < stop; at += 4, g++) EACH(c, 4) {
        const ptrdiff_t from = least(at + c, stop - 1), i = ROW(from);
        g->row[c] = at + c < stop ? i : spare + c;
        g->value[c] = (at + c < stop) * VALUE(from) * factor * (row_factor ? row_factor[i] : 1);
    })
}

#ifndef DEFINE_KERNELS
/* v += a x, and then returns y . v, for columns of either kind. Either may be NULL. */
INLINE double narrow_step(const narrow_column *x, double a, const narrow_column *y,
                          narrow_vector *v) {
    const int dense_x = x && x->is_dense, dense_y = y && y->is_dense;
    double product = 0;
    if (x && !dense_x) {
        FASTEST(sparse_step)(x, a, NULL, v->values);
        v->offset += a * x->offset;
    }
    if (dense_x || dense_y) product = FASTEST(dense_step)(
        dense_x ? (const void *)(x + 1) : NULL, dense_x ? a * x->factor : 0,
        dense_y ? (const void *)(y + 1) : NULL, v->values, v->length) * (dense_y ? y->factor : 0);
    if (y && !dense_y)
        product = FASTEST(sparse_step)(NULL, 0, y, v->values) - y->offset * v->offset;
    return product;
}

INLINE double narrow_inner(const narrow_vector *u, const narrow_vector *v) {
    return FASTEST(float_dot)(u->values, v->values, v->length) - u->offset * v->offset;
}

INLINE void narrow_clear(narrow_vector *v) {
    memset(v->values, 0, v->length * sizeof(float));
    v->offset = 0;
}

INLINE void narrow_prefetch(const narrow_column *x) {
    EACH(c, 4) __builtin_prefetch((const char *)x + 64 * c);
}
#endif
