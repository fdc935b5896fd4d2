/* A monomial is known by the running sums s[0] <= s[1] <= ... of its exponents, the last of which
 * is its degree. Its place is the sum of C(s[i] + i, i + 1), so those of low degree come first. */
#include "gnn/readouts/each_set.h"

#include <string.h>

/* C(degree + variables, variables): how many monomials have at most that degree. */
static double count_monomials(int64_t degree, int64_t variables)
{
    double count = 1;
    for (int64_t k = 1; k <= degree; k++)
        count = count * (double)(variables + k) / (double)k;
    return count;
}

glc_code glc_count_coefficients(int32_t nodes, int32_t channels, int32_t *count, glc_error *err)
{
    if (nodes > GLC_MOST_POLYNOMIAL_NODES)
        return GLC_FAIL(err, GLC_BAD_INPUT,
                        "the polynomial readout takes sets of at most %d nodes, not %d",
                        GLC_MOST_POLYNOMIAL_NODES, nodes);
    const double needed = count_monomials(2 * (int64_t)nodes, channels);
    if (needed > GLC_MOST_COEFFICIENTS)
        return GLC_FAIL(err, GLC_BAD_INPUT,
                        "the polynomial readout of %d nodes in %d channels has %.4g coefficients, "
                        "and the limit is %d",
                        nodes, channels, needed, GLC_MOST_COEFFICIENTS);
    *count = (int32_t)needed;
    return GLC_OK;
}

/* Sets raised[m][c] to the place of monomial m times variable c, which adds 1 to s[c] and on. */
static void list_raised(int32_t count, int32_t channels, int32_t *s, int32_t *raised)
{
    for (int32_t m = 0; m < count; m++, raised += channels) {
        for (int32_t c = channels - 1, place = m; c >= 0; c--)
            raised[c] = place += (int32_t)count_monomials(s[c], c);
        int32_t c = 0;
        for (; c + 1 < channels && s[c] == s[c + 1]; c++)
            ;
        s[c]++;
        memset(s, 0, (size_t)c * sizeof *s);
    }
}

/* Leaves the product of each number of factors in the scratch, and returns the last. */
static double *expand(const glc_points *set)
{
    const int32_t *raised = set->context;
    const int64_t channels = set->channels;
    double *p = memset(set->scratch, 0, (size_t)((set->count + 1) * set->outputs) * sizeof *p);
    p[0] = 1;
    for (int64_t n = 0; n < set->count; n++, p += set->outputs) {
        double *next = p + set->outputs;
        for (int64_t m = 0, end = (int64_t)count_monomials(2 * n, channels); m < end; m++)
            for (int64_t c = 0; c < channels; c++) {
                const double x = set->x[c * set->count + n];
                const int64_t once = raised[m * channels + c], twice = raised[once * channels + c];
                next[m] += x * x * p[m];
                next[once] -= 2 * x * p[m];
                next[twice] += p[m];
            }
    }
    return p;
}

static void forward(const glc_points *set, double *out)
{
    memcpy(out, expand(set), (size_t)set->outputs * sizeof *out);
}

/* Each product in the scratch gives way to its gradient, from the last to the first. */
static void back(const glc_points *set, const double *out_gradient, double *gradient)
{
    const int32_t *raised = set->context;
    const int64_t channels = set->channels;
    double *d = memcpy(expand(set), out_gradient, (size_t)set->outputs * sizeof *d);
    for (int64_t n = set->count - 1; n >= 0; n--, d -= set->outputs) {
        double *p = d - set->outputs;
        for (int64_t m = 0, end = (int64_t)count_monomials(2 * n, channels); m < end; m++) {
            double sum = 0;
            for (int64_t c = 0; c < channels; c++) {
                const double x = set->x[c * set->count + n];
                const int64_t once = raised[m * channels + c], twice = raised[once * channels + c];
                gradient[c * set->count + n] += 2 * (x * d[m] - d[once]) * p[m];
                sum += x * x * d[m] - 2 * x * d[once] + d[twice];
            }
            p[m] = sum;
        }
    }
}

glc_code glc_read_polynomial(glc_tape *tape, glc_sets sets, glc_planes in, int32_t most_nodes,
                             glc_planes *out, glc_error *err)
{
    int32_t count;
    GLC_PASS(glc_count_coefficients(most_nodes, in.channels, &count, err));
    if (glc_largest_set(sets, in) > most_nodes)
        return GLC_FAIL(err, GLC_BAD_INPUT, "a set has %d nodes, but the readout was sized for %d",
                        glc_largest_set(sets, in), most_nodes);
    int32_t *raised = GLC_NEW(&tape->notes, int32_t, (int64_t)count * in.channels);
    int32_t *sums = GLC_NEW(&tape->notes, int32_t, in.channels);
    GLC_PASS(glc_pool_status(&tape->notes, err));
    list_raised(count, in.channels, sums, raised);
    *out = glc_read_each_set(tape, sets, in,
                             (glc_readout){forward, back, count, .context = raised,
                                           .scratch_per_node = (size_t)count * sizeof(double)});
    return GLC_OK;
}
