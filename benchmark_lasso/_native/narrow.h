/* The narrow loops of coordinate descent. */
#pragma once
#include "vector.h"

typedef float floats __attribute__((vector_size(32), may_alias));
typedef uint32_t words __attribute__((vector_size(32), may_alias));

/* A column is its entries less `offset` times a fixed unit vector, which centres a sparse one.
   With no `rows` it is dense, aligned, and padded with zeros like the vectors. If also `halved`,
   it is in bfloat16: of 32 entries, 16 are the upper halves of 16 words, and 16 the lower. */
typedef struct {
    float *values; int *rows; ptrdiff_t count; double offset; int halved;
} narrow_column;

/* The lanes that start `ahead` entries after `start`, a multiple of 32. */
#define NARROW_ENTRIES(values, start, ahead, halved) ({ \
    typedef uint32_t pairs __attribute__((vector_size(sizeof(lanes)))); \
    const size_t place = (halved) ? (start) / 2 + (ahead) / 32 * 16 + (ahead) % 16 \
                                  : (start) + (ahead); \
    const pairs bits = UNALIGNED(pairs, (values) + place); \
    (lanes)(!(halved) ? bits : (ahead) % 32 < 16 ? bits & 0xffff0000 : bits << 16); })

/* A combination of columns, in the same form. `length` is a multiple of 32. */
typedef struct { float *values; ptrdiff_t length; double offset; } narrow_vector;

/* v += a x, and then returns y . v. Either may be NULL. */
KERNEL double dense_step(const float *x, float a, const float *y, int halved, narrow_vector *v) {
    float *to = v->values;
    const size_t length = v->length;
    size_t i = 0;
    floats all = {0};
    SPLIT(h, halved, SPLIT(update, x, SPLIT(product, y, EACH_WIDTH(float,
        lanes sum[4] = {{0}}, entries[4];
        for (; i + 4 * LANES <= length; i += 4 * LANES) {
            EACH(c, 4) entries[c] = LANES_AT(to + i + c * LANES);
            if (update) EACH(c, 4) entries[c] += a * NARROW_ENTRIES(x, i, c * LANES, h);
            if (product) EACH(c, 4) sum[c] += NARROW_ENTRIES(y, i, c * LANES, h) * entries[c];
            if (update) EACH(c, 4) LANES_AT(to + i + c * LANES) = entries[c];
        }
        all += FOLDED(floats, (sum[0] + sum[1]) + (sum[2] + sum[3]));
    ))))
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
    const float *dense_x = x && !x->rows ? x->values : NULL;
    const float *dense_y = y && !y->rows ? y->values : NULL;
    double product = 0;
    if (x && x->rows) {
        scattered_step(x, a, NULL, v->values);
        v->offset += a * x->offset;
    }
    if (dense_x || dense_y) product = dense_step(dense_x, a, dense_y, (x ? x : y)->halved, v);
    if (y && y->rows) product = scattered_step(NULL, 0, y, v->values) - y->offset * v->offset;
    return product;
}

INLINE double narrow_inner(const narrow_vector *u, narrow_vector *v) {
    return dense_step(NULL, 0, u->values, 0, v) - u->offset * v->offset;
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

/* Writes (x - shift) * scale * factor to a dense column from `row`, a multiple of 32, on. */
KERNEL void narrow_copy(const void *x, int single, double shift, const double *scale,
                        double factor, ptrdiff_t row, ptrdiff_t n, narrow_column *column) {
    enum { PART = 256 };
    words unpacked[PART / 8];
    for (ptrdiff_t first = 0; first < n; first += PART, row += PART) {
        const ptrdiff_t count = n - first < PART ? n - first : PART;
        const ptrdiff_t padded = (count + 31) / 32 * 32;
        float *to = column->halved ? (float *)unpacked : column->values + row;
        SPLIT(f, single, SPLIT(s, scale, for (ptrdiff_t i = 0; i < count; i++)
            to[i] = (float)((entry(x, first + i, f) - shift) * (s ? scale[row + i] : 1) * factor);
        ))
        for (ptrdiff_t i = count; i < padded; i++) to[i] = 0;
        words *packed = (words *)column->values + row / 16;
        if (column->halved) for (ptrdiff_t i = 0; i < padded / 16; i++) {
            const words *pair = unpacked + 2 * i - i % 2;
            const words upper = pair[0] + 0x8000, lower = pair[2] + 0x8000;
            packed[i] = (upper & 0xffff0000) | lower >> 16; /* each rounded to nearest */
        }
    }
}
