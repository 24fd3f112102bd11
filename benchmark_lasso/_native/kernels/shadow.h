/* An 8-bit copy of unit-norm columns.

   A 32-bit word holds one row of four columns. Column c is the word shifted left by 8 c bits, read
   as a signed integer, times `step`. The lower bytes stay in that integer, and each byte is rounded
   with them in view, so the error of an entry is still at most half of 2^24 steps. */
#pragma once
#include "columns.h"

enum { SHADOW_BLOCK = 16 }; /* the rows are padded to a multiple of this */

INLINE floats larger(floats a, floats b) {
#ifdef WHOLE
    return WHOLE(max_ps)(a, b);
#else
    return (floats)(((ints)a & (a > b)) | ((ints)b & ~(a > b)));
#endif
}

/* The largest lanes, or the totals, of four vectors. */
#define REDUCED(v, combine) ({ \
    four_floats part[4], pair[2]; \
    EACH(c, 4) { \
        const union { floats whole; four_floats part[FLOAT_LANES / 4]; } split = {(v)[c]}; \
        part[c] = split.part[0]; \
        EACH(h, FLOAT_LANES / 4 - 1) part[c] = combine(part[c], split.part[h + 1]); \
    } \
    EACH(h, 2) { \
        const four_floats a = part[2 * h], b = part[2 * h + 1]; \
        pair[h] = combine(((four_floats){a[0], b[0], a[1], b[1]}), \
                          ((four_floats){a[2], b[2], a[3], b[3]})); \
    } \
    combine(((four_floats){pair[0][0], pair[0][1], pair[1][0], pair[1][1]}), \
            ((four_floats){pair[0][2], pair[0][3], pair[1][2], pair[1][3]})); })
#define SUM(a, b) ((a) + (b))
#define LARGER(a, b) ({ \
    const four_floats x = a, y = b; \
    const __typeof__(x > y) first = x > y; \
    (four_floats)(((__typeof__(first))x & first) | ((__typeof__(first))y & ~first)); })

/* Half of what a step of four columns reads. Called in two loops, it keeps memory busy in both. */
INLINE const char *fetch(const char *ahead, int kind) {
    const int bytes = 2 * FLOAT_LANES * size_of(kind);
    EACH(line, (bytes + 63) / 64) __builtin_prefetch(ahead + 64 * line);
    return ahead + bytes;
}

/* Copies the places [start, stop) of a float32 or float64 X, where start is a multiple of 4.
   `work` holds 4 `length` floats, and the first word of place c is out[c / 4 * length]. */
KERNEL(void, shadow_columns, const column_list *list, ptrdiff_t start, ptrdiff_t stop,
       const double *row_factor, const double *norm, ptrdiff_t length, float *restrict work,
       uint32_t *restrict out, float *restrict step) {
    const column_list l = *list;
    memset(work + 4 * (length - SHADOW_BLOCK), 0, 4 * SHADOW_BLOCK * sizeof(float));
    SPLIT(single, l.kind == FLOAT32, for (ptrdiff_t j = start; j < stop; j += 4) {
        const int k = single ? FLOAT32 : FLOAT64;
        const quad q = quad_at(&l, j, 1, stop, 0);
        floats largest[4] = {{0}};
        double factor[4];
        const char *ahead = start_of(&l, least(j + 4, stop - 1));
        EACH(c, 4) {
            const double size = norm[column_at(&l, q.place[c])];
            factor[c] = size > 0 ? 1 / size : 0;
        }
        EACH_VECTOR(i, l.rows, FLOAT_LANES, ahead = fetch(ahead, k); EACH(c, 4) {
            const floats a = narrowed(q.x[c], i, k, q.shift[c], row_factor, factor[c], some);
            AT(floats, work + 4 * i + c * FLOAT_LANES) = a;
            largest[c] = larger(largest[c], (floats)((ints)a & 0x7fffffff));
        })
        const four_floats steps = (REDUCED(largest, LARGER) + 1e-20f) * (1 / (126.9f * 0x1p24f));
        const four_floats scales = 1 / steps;
        AT(four_floats, step + j) = steps;
        for (ptrdiff_t i = 0; i < length; i += FLOAT_LANES) {
            words word = {0};
            EACH(h, 4) {
                const floats a = AT(floats, work + 4 * i + (3 - h) * FLOAT_LANES) * scales[3 - h];
                word >>= 8;
                word |= ((words)__builtin_convertvector(a, ints) - word + (1 << 23)) & 0xff000000;
            }
            AT(words, out + j / 4 * length + i) = word;
            ahead = fetch(ahead, k);
        }
    })
}

/* out[c] = place c . v, for the groups of four places [start, stop). v is padded with zeros. */
KERNEL(void, shadow_dots, const uint32_t *shadow, const float *step, ptrdiff_t length,
       ptrdiff_t start, ptrdiff_t stop, const float *v, float *restrict out) {
    const ptrdiff_t half = (stop - start + 1) / 2;
    for (ptrdiff_t g = start; g < start + half; g++) {
        const ptrdiff_t group[2] = {g, least(g + half, stop - 1)};
        floats sum[2][4] = {{{0}}};
        for (ptrdiff_t i = 0; i < length; i += FLOAT_LANES) EACH(h, 2) {
            const words word = AT(words, shadow + group[h] * length + i);
            EACH(c, 4) sum[h][c] += __builtin_convertvector((ints)(word << 8 * c), floats)
                                    * AT(floats, v + i);
        }
        EACH(m, 2) AT(four_floats, out + 4 * group[m]) =
            REDUCED(sum[m], SUM) * AT(four_floats, step + 4 * group[m]);
    }
}
