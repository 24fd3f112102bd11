/* The float32 loops of coordinate descent. */
#pragma once
#include "vector.h"

typedef float floats __attribute__((vector_size(32), may_alias));

/* A column is its entries less `offset` times a fixed unit vector, which centres a sparse one.
   With no `rows` it is dense, aligned, and padded with zeros like the vectors. */
typedef struct { float *values; int *rows; ptrdiff_t count; double offset; } narrow_column;

/* A combination of columns, in the same form. `length` is a multiple of 32. */
typedef struct { float *values; ptrdiff_t length; double offset; } narrow_vector;

/* v += a x, and then returns y . v. Either may be NULL. */
KERNEL double dense_step(const floats *x, float a, const floats *y, floats *v, ptrdiff_t length) {
    floats sum[4] = {{0}};
    SPLIT(update, x, SPLIT(product, y,
        for (ptrdiff_t i = 0; i < length / 8; i += 4) EACH(c, 4) {
            floats entries = v[i + c];
            if (update) v[i + c] = entries += a * x[i + c];
            if (product) sum[c] += y[i + c] * entries;
        }
    ))
    floats all = (sum[0] + sum[1]) + (sum[2] + sum[3]);
    return ((all[0] + all[4]) + (all[1] + all[5])) + ((all[2] + all[6]) + (all[3] + all[7]));
}

KERNEL double scattered_step(const narrow_column *x, float a, const narrow_column *y,
                             float *restrict v) {
    float sum[4] = {0};
    if (x) {
        const narrow_column m = *x;
        _Pragma("GCC unroll 4")
        for (ptrdiff_t i = 0; i < m.count; i++) v[m.rows[i]] += a * m.values[i];
    }
    if (y) {
        const narrow_column m = *y;
        ptrdiff_t i = 0;
        for (; i + 4 <= m.count; i += 4) EACH(c, 4) sum[c] += m.values[i + c] * v[m.rows[i + c]];
        for (; i < m.count; i++) sum[0] += m.values[i] * v[m.rows[i]];
    }
    return (sum[0] + sum[1]) + (sum[2] + sum[3]);
}

/* As dense_step, for columns of either kind. */
INLINE double narrow_step(const narrow_column *x, double a, const narrow_column *y,
                          narrow_vector *v) {
    const floats *dense_x = x && !x->rows ? (const floats *)x->values : NULL;
    const floats *dense_y = y && !y->rows ? (const floats *)y->values : NULL;
    double product = 0;
    if (x && x->rows) {
        scattered_step(x, a, NULL, v->values);
        v->offset += a * x->offset;
    }
    if (dense_x || dense_y) product = dense_step(dense_x, a, dense_y, (floats *)v->values, v->length);
    if (y && y->rows) product = scattered_step(NULL, 0, y, v->values) - y->offset * v->offset;
    return product;
}

INLINE double narrow_inner(const narrow_vector *u, narrow_vector *v) {
    return dense_step(NULL, 0, (const floats *)u->values, (floats *)v->values, v->length)
           - u->offset * v->offset;
}

INLINE void narrow_clear(narrow_vector *v) {
    memset(v->values, 0, v->length * sizeof(float));
    v->offset = 0;
}

/* v = a v + b u. With a = 0, v need not have been set. */
KERNEL void narrow_mix(double a, narrow_vector *v, double b, const narrow_vector *u) {
    floats *to = (floats *)v->values;
    const floats *from = (const floats *)u->values;
    const ptrdiff_t count = v->length / 8;
    if (a == 0) narrow_clear(v);
    for (ptrdiff_t i = 0; i < count; i++) to[i] = (float)a * to[i] + (float)b * from[i];
    v->offset = a * v->offset + b * u->offset;
}

KERNEL void narrow_copy(const void *x, int single, double shift, const double *scale,
                        double factor, ptrdiff_t n, float *restrict out) {
    SPLIT(f, single, SPLIT(s, scale,
        for (ptrdiff_t i = 0; i < n; i++)
            out[i] = (float)((entry(x, i, f) - shift) * (s ? scale[i] : 1) * factor);
    ))
}
