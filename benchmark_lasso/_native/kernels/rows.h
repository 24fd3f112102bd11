/* The loops over a row-major design.

   They take rows in groups of four, one from each quarter, because the processor fetches four
   unbroken streams about twice as fast as it does four neighbouring rows. Group g holds row g of
   each quarter. Group n / 4, the last, holds what is left over, which may be nothing.
   The sums by column are padded to whole vectors. */
#pragma once
#include "simd.h"

typedef struct { const char *data; ptrdiff_t stride, n, p; int kind; } row_matrix;

/* A place with no row is given row 0, and is not `present`. */
typedef struct { const char *x[4]; ptrdiff_t row[4]; four present; } row_group;

INLINE row_group group_at(const row_matrix *m, ptrdiff_t g) {
    const ptrdiff_t quarter = m->n / 4;
    row_group group = {.present = {1, 1, 1, 1}};
    EACH(c, 4) group.row[c] = g + c * quarter;
    if (__builtin_expect(g >= quarter, 0)) EACH(c, 4) {
        group.present[c] = 4 * g + c < m->n;
        group.row[c] = 4 * g + c < m->n ? 4 * g + c : 0;
    }
    EACH(c, 4) group.x[c] = m->data + group.row[c] * m->stride;
    return group;
}

/* Sums over long rows outgrow the first-level cache. Two groups at a time halve their traffic. */
INLINE int takes_pairs(const row_matrix *m) { return m->p >= 1000; }

/* Groups g and g + 1. If that is `stop`, group n, which has no rows, stands in for it. */
INLINE void pair_at(const row_matrix *m, ptrdiff_t g, ptrdiff_t stop, row_group *pair) {
    pair[0] = group_at(m, g);
    pair[1] = group_at(m, g + 1 < stop ? g + 1 : m->n);
}

INLINE four of_rows(const row_group *group, const double *v) {
    const ptrdiff_t *i = group->row;
    return v ? (four){v[i[0]], v[i[1]], v[i[2]], v[i[3]]} * group->present : group->present;
}

/* Adds to the sums of weight * x, of weight * x^2 and of v * x, for x = X - shifts, over the groups
   [start, stop). */
KERNEL(void, row_moments, const row_matrix *matrix, ptrdiff_t start, ptrdiff_t stop,
       const double *shifts, const double *weight, const double *v, double *first, double *second,
       double *product) {
    const row_matrix m = *matrix;
    EACH_KIND(kind, m.kind, SPLIT(two, takes_pairs(&m),
                                  for (ptrdiff_t g = start; g < stop; g += 1 + two) {
        row_group rows[2];
        four weights[2], values[2];
        pair_at(&m, g, stop, rows);
        EACH(k, 2) weights[k] = of_rows(rows + k, weight), values[k] = of_rows(rows + k, v);
        EACH_VECTOR(j, m.p, LANES,
            const vec shift = load(shifts + j, some);
            vec sum = load(first + j, some), squares = load(second + j, some);
            vec cross = load(product + j, some);
            EACH(k, 1 + two) EACH(c, 4) {
                const vec a = centred(rows[k].x[c], j, kind, shift, some), b = a * weights[k][c];
                sum += b;
                squares += a * b;
                cross += a * values[k][c];
            }
            AT(vec, first + j) = sum, AT(vec, second + j) = squares, AT(vec, product + j) = cross;
        )
    }))
}

/* With A = row_factor (X - shifts), over the groups [start, stop): v -= A coefs, then out += A'v.
   One loop fits a group and adds up the one before it, so X is fetched once, without a pause.
   With no `coefs`, v is only read. */
INLINE void add_row_products(const row_matrix m, int kind, int fit, int two, ptrdiff_t start,
                             ptrdiff_t stop, const double *shifts, const double *row_factor,
                             const double *coefs, double *v, double *out) {
    row_group rows[2] = {group_at(&m, start)};
    four values[2] = {{0}};
    for (ptrdiff_t g = start; g < stop + fit; g += 1 + two) {
        const row_group next = group_at(&m, g);
        vec sum[4] = {{0}};
        if (!fit) {
            pair_at(&m, g, stop, rows);
            EACH(k, 2) values[k] = of_rows(rows + k, v) * of_rows(rows + k, row_factor);
        }
        EACH_VECTOR(j, m.p, LANES,
            const vec shift = load(shifts + j, some);
            vec product = AT(vec, out + j);
            if (fit) EACH(c, 4)
                sum[c] += centred(next.x[c], j, kind, shift, some) * load(coefs + j, some);
            EACH(k, 1 + two) EACH(c, 4)
                product += centred(rows[k].x[c], j, kind, shift, some) * values[k][c];
            AT(vec, out + j) = product;
        )
        if (fit && g < stop) {
            const four factor = of_rows(&next, row_factor);
            const four residual = of_rows(&next, v) - totals(sum) * factor;
            EACH(c, 4) if (g < m.n / 4 || next.present[c]) v[next.row[c]] = residual[c];
            rows[0] = next, values[0] = residual * factor;
        }
    }
}

KERNEL(void, row_products, const row_matrix *m, ptrdiff_t start, ptrdiff_t stop,
       const double *shifts, const double *row_factor, const double *coefs, double *v,
       double *out) {
    EACH_KIND(kind, m->kind, SPLIT(fit, coefs, SPLIT(two, !fit && takes_pairs(m),
        add_row_products(*m, kind, fit, two, start, stop, shifts, row_factor, coefs, v, out);
    )))
}

/* Four entries, `apart` bytes from each other, to places that are `spacing` entries apart. */
INLINE void copy_four(const char *from, ptrdiff_t apart, char *to, ptrdiff_t spacing, int kind) {
    double taken[4];
    EACH(c, 4) taken[c] = entry(from + c * apart, 0, kind);
    EACH(c, 4) {
        if (kind == FLOAT64) ((double *)to)[c * spacing] = taken[c];
        else if (kind == FLOAT32) ((float *)to)[c * spacing] = taken[c];
        else to[c * spacing] = from[c * apart];
    }
}

/* Copies n rows, from `row` on, of these columns, which should be increasing, to `out`. */
KERNEL(void, gather_columns, const row_matrix *m, ptrdiff_t row, ptrdiff_t n, const int *columns,
       int count, char *out, ptrdiff_t ld) {
    const ptrdiff_t quarter = n / 4, stride = m->stride;
    const char *data = m->data + row * stride;
    /* Short rows are close enough to count as one stream, and then the stores are vectors. */
    EACH_KIND(kind, m->kind, SPLIT(short_rows, stride <= 400,
        const ptrdiff_t size = size_of(kind), step = short_rows ? 4 : 1;
        const ptrdiff_t spacing = short_rows ? 1 : quarter;
        for (ptrdiff_t i = 0; i < step * quarter; i += step) for (int k = 0; k < count; k++)
            copy_four(data + i * stride + columns[k] * size, spacing * stride,
                      out + k * ld + i * size, spacing, kind);
        for (ptrdiff_t i = 4 * quarter; i < n; i++) for (int k = 0; k < count; k++)
            memcpy(out + k * ld + i * size, data + i * stride + columns[k] * size, size);
    ))
}
