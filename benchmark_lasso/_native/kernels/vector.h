/* Loops over plain float64 vectors. */
#pragma once
#include "simd.h"

KERNEL(double, dot, const double *x, const double *v, ptrdiff_t n) {
    vec sum[4] = {{0}};
    for (; n >= 4 * LANES; n -= 4 * LANES, x += 4 * LANES, v += 4 * LANES)
        EACH(c, 4) sum[c] += AT(vec, x + c * LANES) * AT(vec, v + c * LANES);
    EACH_VECTOR(i, n, LANES, sum[0] += load(x + i, some) * load(v + i, some);)
    return total((sum[0] + sum[1]) + (sum[2] + sum[3]));
}

/* The sum of x - shift, times `weight` unless that is NULL. */
KERNEL(double, sum_of, const double *x, double shift, const double *weight, ptrdiff_t n) {
    vec sum = {0}, other = {0};
    SPLIT(w, weight, EACH_VECTOR(i, n, LANES,
        const vec a = centred(x, i, FLOAT64, spread(shift), some);
        const vec next = other + (w ? a * load(weight + i, some) : a);
        other = sum, sum = next;
    ))
    return total(sum + other);
}

KERNEL(void, axpy, double a, const double *x, double *restrict v, ptrdiff_t n) {
    for (ptrdiff_t i = 0; i < n; i++) v[i] += a * x[i];
}

/* v = (x - first - second) * factor, in that order. A NULL factor means ones. */
KERNEL(void, centre, const double *x, double first, double second, const double *factor,
       ptrdiff_t n, double *restrict v) {
    SPLIT(s, factor,
        for (ptrdiff_t i = 0; i < n; i++) v[i] = (x[i] - first - second) * (s ? factor[i] : 1);
    )
}

/* out[c] = x[c] . v */
KERNEL(void, four_dots, const double **lines, ptrdiff_t n, const double *v, double *out) {
    const double *x[4] = {lines[0], lines[1], lines[2], lines[3]};
    vec sum[4] = {{0}};
    EACH_VECTOR(i, n, LANES, EACH(c, 4) sum[c] += load(x[c] + i, some) * load(v + i, some);)
    AT(four, out) = totals(sum);
}

/* v -= the sum of a[c] x[c] */
KERNEL(void, subtract_four, const double **lines, const double *factors, ptrdiff_t n,
       double *restrict v) {
    const double *x[4] = {lines[0], lines[1], lines[2], lines[3]};
    const double a[4] = {factors[0], factors[1], factors[2], factors[3]};
    ptrdiff_t i = 0;
    for (; i + LANES <= n; i += LANES) {
        vec sum = AT(vec, v + i);
        EACH(c, 4) sum -= a[c] * AT(vec, x[c] + i);
        AT(vec, v + i) = sum;
    }
    for (; i < n; i++) EACH(c, 4) v[i] -= a[c] * x[c][i];
}

/* v -= the combination of these rows of a matrix. */
KERNEL(void, subtract_rows, const double *matrix, ptrdiff_t ld, const int *rows,
       const double *factors, int count, ptrdiff_t n, double *restrict v) {
    for (int first = 0; first < count; first += 8) {
        const double *x[8];
        double a[8];
        EACH(c, 8) {
            x[c] = matrix + rows[least(first + c, count - 1)] * ld;
            a[c] = first + c < count ? factors[first + c] : 0;
        }
        EACH_VECTOR(i, n, LANES,
            vec sum = load(v + i, some);
            EACH(c, 8) sum -= a[c] * load(x[c] + i, some);
            store(v + i, sum, some);
        )
    }
}

/* A Givens rotation of (x, v) that writes the first result to `to`. */
KERNEL(void, rotate, const double *restrict x, double *restrict v, double cosine, double sine,
       ptrdiff_t n, double *restrict to) {
    for (ptrdiff_t i = 0; i < n; i++) {
        to[i] = cosine * x[i] + sine * v[i];
        v[i] = cosine * v[i] - sine * x[i];
    }
}

KERNEL(void, narrow_ratios, const double *top, const double *bottom, double factor, ptrdiff_t n,
       float *restrict out) {
    for (ptrdiff_t i = 0; i < n; i++) out[i] = (float)(top[i] * factor / bottom[i]);
}

/* The cosine between column j and a vector is the sum of factor[t] * term[t][j], to within
   radius + step_error * step[j]. `step` may be NULL. */
enum { MOST_TERMS = 5 };
typedef struct {
    const float *term[MOST_TERMS], *step;
    float factor[MOST_TERMS], radius, step_error;
    int count;
} cosine_estimate;

/* Lists each j whose |cosine| may reach level * threshold[j], and its estimate. A NaN estimate
   meets any threshold but NaN. The arrays are padded to 16 entries. Returns the count. */
KERNEL(int, list_reachable, const cosine_estimate *estimate, float level, const float *threshold,
       int p, int *restrict found, float *restrict estimates) {
    const cosine_estimate m = *estimate;
    int count = 0;
    ints place;
    for (int c = 0; c < FLOAT_LANES; c++) place[c] = c;
    for (int j = 0; j < p; j += FLOAT_LANES) {
        floats sum = {0};
        EACH(t, MOST_TERMS) if (t < m.count) sum += m.factor[t] * AT(floats, m.term[t] + j);
        const floats needed = level * AT(floats, threshold + j);
        floats reach = (floats)((ints)sum & 0x7fffffff) + m.radius;
        if (m.step) reach += m.step_error * AT(floats, m.step + j);
        const ints open = AT(floats, threshold + j) >= 0;
        const ints listed = ~(reach < needed) & open & (place + j < p);
#if VECTOR_BYTES == 64
        const __mmask16 mask = _mm512_movepi32_mask((__m512i)listed);
        AT(ints, found + count) = (ints)_mm512_maskz_compress_epi32(mask, (__m512i)(place + j));
        AT(floats, estimates + count) = _mm512_maskz_compress_ps(mask, sum);
        count += __builtin_popcount(mask);
#else
#if VECTOR_BYTES == 32
        if (_mm256_movemask_ps((floats)listed))
#endif
        EACH(c, FLOAT_LANES) found[count] = j + c, estimates[count] = sum[c], count -= listed[c];
#endif
    }
    return count;
}
