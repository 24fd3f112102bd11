/* The loops over a row-major design.

   They take rows in groups of four, one from each quarter, because the processor fetches four
   unbroken streams about twice as fast as it does four neighbouring rows. Group g holds row g of
   each quarter. Group n / 4, the last, holds what is left over, which may be nothing. */
#pragma once
#include "vector.h"

#define NOTHING (-(lanes){0}) /* unlike +0, adding it can be left out */

typedef struct { const char *data; ptrdiff_t stride, n, p; int single; } row_matrix;

/* A place with no row is given row 0, and is not `present`. */
typedef struct { const char *x[4]; ptrdiff_t row[4]; vec present; } row_group;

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

INLINE vec of_rows(const row_group *group, const double *v) {
    const ptrdiff_t *i = group->row;
    return v ? (vec){v[i[0]], v[i[1]], v[i[2]], v[i[3]]} * group->present : group->present;
}

INLINE vec of_column(const row_group *group, ptrdiff_t j, int single) {
    const char *const *x = group->x;
    return (vec){entry(x[0], j, single), entry(x[1], j, single), entry(x[2], j, single),
                 entry(x[3], j, single)};
}

/* As quad_moments, added to one sum per column, over the groups [start, stop). */
KERNEL void row_moments(const row_matrix *matrix, ptrdiff_t start, ptrdiff_t stop,
                        const double *shifts, const double *weight, const double *v,
                        double *first, double *second, double *product) {
    const row_matrix m = *matrix;
    SPLIT(f, m.single, SPLIT(two, takes_pairs(&m),
                             for (ptrdiff_t g = start; g < stop; g += 1 + two) {
        row_group rows[2];
        vec weights[2], values[2];
        pair_at(&m, g, stop, rows);
        EACH(k, 2) weights[k] = of_rows(rows + k, weight), values[k] = of_rows(rows + k, v);
        const int weighted = weight || g + two >= m.n / 4 || g + two == stop;
        ptrdiff_t j = 0;
        SPLIT(w, weighted, EACH_WIDTH(double, for (; j + LANES <= m.p; j += LANES) {
            lanes sum = NOTHING, squares = NOTHING, cross = NOTHING;
            EACH(k, 1 + two) EACH(c, 4) {
                lanes a = ENTRIES(rows[k].x[c], j, f) - LANES_AT(shifts + j);
                lanes b = w ? a * weights[k][c] : a;
                sum += b;
                squares += a * b;
                cross += a * values[k][c];
            }
            LANES_AT(first + j) += sum;
            LANES_AT(second + j) += squares;
            LANES_AT(product + j) += cross;
        }))
        for (; j < m.p; j++) EACH(k, 1 + two) {
            vec a = of_column(rows + k, j, f) - shifts[j], b = a * weights[k];
            first[j] += total(b); second[j] += total(a * b); product[j] += total(a * values[k]);
        }
    }))
}

/* With A = scale (X - shifts), over the groups [start, stop): v -= A coefs, then out += A'v.
   One loop fits a group and adds up the one before it, so X is fetched once, without a pause.
   With no `coefs`, v is only read. */
INLINE void add_row_products(const row_matrix m, int single, int fit, int two, ptrdiff_t start,
                             ptrdiff_t stop, const double *shifts, const double *scale,
                             const double *coefs, double *v, double *out) {
    row_group rows[2] = {group_at(&m, start)};
    vec values[2] = {{0}};
    for (ptrdiff_t g = start; g < stop + fit; g += 1 + two) {
        const row_group next = group_at(&m, g);
        vec sum[4] = {{0}}, fitted = {0};
        ptrdiff_t j = 0;
        if (!fit) {
            pair_at(&m, g, stop, rows);
            EACH(k, 2) values[k] = of_rows(rows + k, v) * of_rows(rows + k, scale);
        }
        EACH_WIDTH(double,
            lanes part[4] = {{0}};
            for (; j + LANES <= m.p; j += LANES) {
                lanes shift = LANES_AT(shifts + j), product = LANES_AT(out + j);
                if (fit) EACH(c, 4)
                    part[c] += (ENTRIES(next.x[c], j, single) - shift) * LANES_AT(coefs + j);
                EACH(k, 1 + two) EACH(c, 4)
                    product += (ENTRIES(rows[k].x[c], j, single) - shift) * values[k][c];
                LANES_AT(out + j) = product;
            }
            EACH(c, 4) sum[c] += FOLDED(vec, part[c]);
        )
        for (; j < m.p; j++) {
            if (fit) fitted += (of_column(&next, j, single) - shifts[j]) * coefs[j];
            EACH(k, 1 + two)
                out[j] += total((of_column(rows + k, j, single) - shifts[j]) * values[k]);
        }
        if (fit && g < stop) {
            const vec factor = of_rows(&next, scale);
            const vec residual = of_rows(&next, v) - (fitted + totals(sum)) * factor;
            EACH(c, 4) if (g < m.n / 4 || next.present[c]) v[next.row[c]] = residual[c];
            rows[0] = next, values[0] = residual * factor;
        }
    }
}

KERNEL void row_products(const row_matrix *m, ptrdiff_t start, ptrdiff_t stop,
                         const double *shifts, const double *scale, const double *coefs,
                         double *v, double *out) {
    SPLIT(f, m->single, SPLIT(fit, coefs, SPLIT(two, !fit && takes_pairs(m),
        add_row_products(*m, f, fit, two, start, stop, shifts, scale, coefs, v, out);
    )))
}

/* Four entries, `apart` bytes from each other, to places that are `spacing` entries apart. */
INLINE void copy_four(const char *from, ptrdiff_t apart, char *to, ptrdiff_t spacing, int single) {
    double four[4];
    EACH(c, 4) four[c] = entry(from + c * apart, 0, single);
    if (single) EACH(c, 4) ((float *)to)[c * spacing] = four[c];
    else EACH(c, 4) ((double *)to)[c * spacing] = four[c];
}

/* Copies n rows, from `row` on, of these columns, which should be increasing, to `out`. */
KERNEL void gather_columns(const row_matrix *m, ptrdiff_t row, ptrdiff_t n, const int *columns,
                           int count, char *out, ptrdiff_t ld) {
    const ptrdiff_t quarter = n / 4, stride = m->stride;
    const char *data = m->data + row * stride;
    /* Short rows are close enough to count as one stream, and then the stores are vectors. */
    SPLIT(f, m->single, SPLIT(short_rows, stride <= 400,
        const ptrdiff_t size = f ? 4 : 8, step = short_rows ? 4 : 1;
        const ptrdiff_t spacing = short_rows ? 1 : quarter;
        for (ptrdiff_t i = 0; i < step * quarter; i += step) for (int k = 0; k < count; k++)
            copy_four(data + i * stride + columns[k] * size, spacing * stride,
                      out + k * ld + i * size, spacing, f);
        for (ptrdiff_t i = 4 * quarter; i < n; i++) for (int k = 0; k < count; k++)
            memcpy(out + k * ld + i * size, data + i * stride + columns[k] * size, size);
    ))
}
