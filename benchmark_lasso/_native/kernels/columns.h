/* Loops over contiguous columns. They take four at a time, which share their loads of v. */
#pragma once
#include "simd.h"

/* Place c of the list holds column columns[c], or column c if `columns` is NULL. Its `rows` entries
   are at starts[c], or at data + column * stride if `starts` is NULL. */
typedef struct {
    const char *data;
    ptrdiff_t stride;
    const char **starts;
    const int *columns;
    const double *mean; /* by column */
    ptrdiff_t rows;
    int kind;
} column_list;

typedef struct { const char *x[4]; double shift[4]; ptrdiff_t place[4]; } quad;

INLINE ptrdiff_t column_at(const column_list *l, ptrdiff_t c) {
    return l->columns ? l->columns[c] : c;
}

INLINE const char *start_of(const column_list *l, ptrdiff_t c) {
    return l->starts ? l->starts[c] : l->data + column_at(l, c) * l->stride;
}

/* Four places, `apart` from each other. From `stop` on, the last one repeats. */
INLINE quad quad_at(const column_list *l, ptrdiff_t first, ptrdiff_t apart, ptrdiff_t stop,
                    ptrdiff_t row) {
    quad q;
    EACH(c, 4) {
        q.place[c] = least(first + c * apart, stop - 1);
        q.x[c] = start_of(l, q.place[c]) + row * size_of(l->kind);
        q.shift[c] = l->mean[column_at(l, q.place[c])];
    }
    return q;
}

#define CENTRED(q, c, i, kind) centred((q).x[c], i, kind, spread((q).shift[c]), some)

enum {
    BLOCK_ROWS = 8192, /* of a vector, which then stays in the second-level cache */
    /* Four columns of this many rows stay in the first-level cache, and a panel in the second.
       It is no power of two, with which they would collide there. */
    PANEL_ROWS = 488,
    PANEL_COLUMNS = 84, /* at most */
    TILE = VECTOR_BYTES == 64 ? 6 : 3, /* vectors at a time: there are registers for 4 TILE sums */
};

/* The mean, the squared norm around it and the product with v of each column. The sums are taken
   around the entry in row `anchor`, so that no offset cancels; or around zero if `share`, which is
   1 / the total weight, is zero. A column from each quarter makes four unbroken streams. */
KERNEL(void, column_moments, const column_list *list, ptrdiff_t start, ptrdiff_t stop,
       ptrdiff_t anchor, double share, const double *weight, const double *v, double *mean,
       double *square, double *product) {
    const column_list l = *list;
    const ptrdiff_t quarter = (stop - start + 3) / 4;
    EACH_KIND(k, l.kind, SPLIT(w, weight, for (ptrdiff_t j = start; j < start + quarter; j++) {
        quad q;
        vec sum[4] = {{0}}, squares[4] = {{0}}, cross[4] = {{0}};
        EACH(c, 4) {
            q.place[c] = least(j + c * quarter, stop - 1);
            q.x[c] = l.data + q.place[c] * l.stride;
            q.shift[c] = share ? entry(q.x[c], anchor, k) : 0;
        }
        EACH_VECTOR(i, l.rows, LANES, EACH(c, 4) {
            const vec a = CENTRED(q, c, i, k), b = w ? a * load(weight + i, some) : a;
            sum[c] += b;
            squares[c] += a * b;
            cross[c] += a * load(v + i, some);
        })
        const four first = totals(sum), step = first * share;
        const four second = totals(squares) - step * first, third = totals(cross);
        EACH(c, 4) {
            mean[q.place[c]] = q.shift[c] + step[c];
            square[q.place[c]] = second[c];
            product[q.place[c]] = third[c];
        }
    }))
}

/* out[c] = place c . v, or out[c] += that if `add`. */
KERNEL(void, column_dots, const column_list *list, ptrdiff_t start, ptrdiff_t stop,
       const double *v, int add, double *out) {
    const column_list l = *list;
    const ptrdiff_t quarter = (stop - start + 3) / 4;
    EACH_KIND(k, l.kind, for (ptrdiff_t row = 0; row < l.rows; row += BLOCK_ROWS) {
        const ptrdiff_t rows = least(BLOCK_ROWS, l.rows - row);
        for (ptrdiff_t j = start; j < start + quarter; j++) {
            const quad q = quad_at(&l, j, quarter, stop, row);
            vec sum[4] = {{0}};
            EACH_VECTOR(i, rows, LANES,
                EACH(c, 4) sum[c] += CENTRED(q, c, i, k) * load(v + row + i, some);)
            const four sums = totals(sum);
            EACH(c, 4) if (j + c * quarter < stop)
                out[q.place[c]] = add || row ? out[q.place[c]] + sums[c] : sums[c];
        }
    })
}

/* v -= the combination of the first `count` places, on the rows [start, stop). */
KERNEL(void, subtract_columns, const column_list *list, ptrdiff_t count, const double *coefs,
       ptrdiff_t start, ptrdiff_t stop, double *restrict v) {
    const column_list l = *list;
    EACH_KIND(k, l.kind, for (ptrdiff_t row = start; row < stop; row += BLOCK_ROWS) {
        const ptrdiff_t rows = least(BLOCK_ROWS, stop - row);
        for (ptrdiff_t j = 0; j < count; j += 4) {
            const quad q = quad_at(&l, j, 1, count, row);
            double a[4];
            EACH(c, 4) a[c] = j + c < count ? coefs[j + c] : 0;
            EACH_VECTOR(i, rows, LANES,
                vec sum = load(v + row + i, some);
                EACH(c, 4) sum -= a[c] * CENTRED(q, c, i, k);
                store(v + row + i, sum, some);
            )
        }
    })
}

/* out[m ld + c] += x[c] . v[m], for c < width and m < vectors. */
INLINE void add_tile(const double *const *x, int width, ptrdiff_t rows, const double *const *v,
                     int vectors, double *out, ptrdiff_t ld) {
    vec sum[TILE][4] = {{{0}}};
    EACH_VECTOR(i, rows, LANES,
        vec b[TILE];
        EACH(m, vectors) b[m] = load(v[m] + i, some);
        EACH(c, 4) {
            vec a = load(x[c] + i, some);
            IN_REGISTER(a);
            EACH(m, vectors) sum[m][c] += a * b[m];
        }
    )
    EACH(m, vectors) {
        const four sums = totals(sum[m]);
        if (width == 4) AT(four, out + m * ld) += sums;
        else for (int c = 0; c < width; c++) out[m * ld + c] += sums[c];
    }
}

/* Copies four columns, centred and times `weight` unless that is NULL, PANEL_ROWS apart. */
static inline void pack_quad(const quad *from, int kind, ptrdiff_t rows, const double *weight,
                             double *restrict to) {
    const quad q = *from;
    EACH_KIND(k, kind, EACH_VECTOR(i, rows, LANES, EACH(c, 4) {
        const vec a = CENTRED(q, c, i, k);
        AT(vec, to + c * PANEL_ROWS + i) = weight ? a * load(weight + i, some) : a;
    }))
}

/* out[j ld + i] += place i . (weight * place j), for start <= j < stop and at least each i <= j.
   `panel` has room for the places j, and 8 more. Of a product's two factors, `in_place` are read
   where they are, uncentred: first the i, and then the j as well. */
KERNEL(void, column_cross, const column_list *list, ptrdiff_t start, ptrdiff_t stop,
       const double *weight, int in_place, double *restrict panel, double *out, ptrdiff_t ld) {
    const column_list l = *list;
    double *copies = panel + (stop - start + 4) * PANEL_ROWS;
    for (ptrdiff_t row = 0; row < l.rows; row += PANEL_ROWS) {
        const ptrdiff_t rows = least(PANEL_ROWS, l.rows - row);
        const double *new[PANEL_COLUMNS];
        for (ptrdiff_t j = start; j < stop; j++) new[j - start] = in_place == 2
            ? (const double *)start_of(&l, j) + row : panel + (j - start) * PANEL_ROWS;
        for (ptrdiff_t j = start; j < stop && in_place < 2; j += 4) {
            const quad q = quad_at(&l, j, 1, stop, row);
            pack_quad(&q, l.kind, rows, weight ? weight + row : NULL,
                      panel + (j - start) * PANEL_ROWS);
        }
        for (ptrdiff_t first = 0; first < stop; first += 4) {
            const quad q = quad_at(&l, first, 1, stop, row);
            const int width = least(4, stop - first);
            const double *x[4];
            if (!in_place) pack_quad(&q, l.kind, rows, NULL, copies);
            EACH(c, 4) x[c] = in_place ? (const double *)q.x[c] : copies + c * PANEL_ROWS;
            for (ptrdiff_t j = first < start ? start : first, taken; j < stop; j += taken) {
                const double *const *v = new + (j - start);
                double *to = out + j * ld + first;
                const ptrdiff_t left = stop - j;
                if (left >= TILE && left != TILE + 1)
                    add_tile(x, width, rows, v, taken = TILE, to, ld);
                else if (left >= 4 && TILE > 4)
                    add_tile(x, width, rows, v, taken = least(TILE, 4), to, ld);
                else if (left >= 2) add_tile(x, width, rows, v, taken = 2, to, ld);
                else add_tile(x, width, rows, v, taken = 1, to, ld);
            }
        }
    }
}
