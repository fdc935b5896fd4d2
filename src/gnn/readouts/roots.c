/* After n roots, m[k] is the mean of the products of k of their negatives. The next root z is in a
 * share t = k / (n + 1) of the products, so m[k] becomes (1 - t) m[k] - t z m[k - 1]. */
#include "gnn/readouts/each_set.h"

#include <complex.h>

static int32_t count_pairs(int64_t channels)
{
    return (int32_t)(channels * (channels - 1) / 2);
}

static int64_t count_kept(const glc_points *set)
{
    return set->outputs / count_pairs(set->channels) / 2;
}

/* Leaves m[0 .. kept] after each number of roots in the scratch, and returns the last. */
static double complex *expand(const glc_points *set, const double *real, const double *imaginary)
{
    const int64_t kept = count_kept(set);
    double complex *m = set->scratch;
    for (int64_t k = 0; k <= kept; k++)
        m[k] = k == 0;
    for (int64_t n = 0; n < set->count; n++, m += kept + 1) {
        const double complex z = real[n] + imaginary[n] * I;
        double complex *next = m + kept + 1;
        next[0] = 1;
        for (int64_t k = 1; k <= kept; k++)
            next[k] = m[k] - (double)k / (double)(n + 1) * (m[k] + z * m[k - 1]);
    }
    return m;
}

static void forward(const glc_points *set, double *out)
{
    for (int64_t second = 1; second < set->channels; second++)
        for (int64_t first = 0; first < second; first++) {
            const double complex *m =
                expand(set, set->x + first * set->count, set->x + second * set->count);
            for (int64_t k = 1; k <= count_kept(set); k++) {
                *out++ = creal(m[k]);
                *out++ = cimag(m[k]);
            }
        }
}

/* The last row of the scratch becomes `d`, the gradient in m. The channels start at `real` and
 * `imaginary`. */
static void pair_back(const glc_points *set, int64_t real, int64_t imaginary,
                      const double *out_gradient, double *gradient)
{
    const int64_t kept = count_kept(set);
    double complex *d = expand(set, set->x + real, set->x + imaginary);
    const double complex *m = d;
    for (int64_t k = 1; k <= kept; k++)
        d[k] = out_gradient[2 * k - 2] + out_gradient[2 * k - 1] * I;
    for (int64_t n = set->count - 1; n >= 0; n--) {
        const double complex z = set->x[real + n] + set->x[imaginary + n] * I;
        double complex z_gradient = 0;
        m -= kept + 1;
        for (int64_t k = 1; k <= kept && k <= n + 1; k++) {
            const double complex part = (double)k / (double)(n + 1) * d[k];
            z_gradient -= part * conj(m[k - 1]);
            d[k - 1] -= part * conj(z);
            d[k] -= part;
        }
        gradient[real + n] += creal(z_gradient);
        gradient[imaginary + n] += cimag(z_gradient);
    }
}

static void back(const glc_points *set, const double *out_gradient, double *gradient)
{
    for (int64_t second = 1; second < set->channels; second++)
        for (int64_t first = 0; first < second; first++, out_gradient += 2 * count_kept(set))
            pair_back(set, first * set->count, second * set->count, out_gradient, gradient);
}

glc_planes glc_read_roots(glc_tape *tape, glc_sets sets, glc_planes in, int32_t kept)
{
    const size_t row = (size_t)(kept + 1) * sizeof(double complex);
    return glc_read_each_set(
        tape, sets, in,
        (glc_readout){forward, back, count_pairs(in.channels) * kept * 2, .scratch_per_node = row});
}
