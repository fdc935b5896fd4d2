#include "tally.h"

#include <inttypes.h>
#include <stdarg.h>

static int bin_of(double error)
{
    return (int)fmax(0, fmin(ERROR_BINS - 1, (log10(error) - LEAST_DECADE) * BINS_IN_A_DECADE));
}

static void count(tally *totals, glc_status status, double error, double objective,
                  const int64_t work[KINDS_OF_WORK])
{
    totals->instances++;
    totals->by_status[status]++;
    for (int k = 0; k < KINDS_OF_WORK; k++)
        totals->work[k] += work[k];
    totals->objective = objective;
    if (status == GLC_OPTIMAL)
        totals->worst_error = fmax(totals->worst_error, error);
    if (status == GLC_UNPROVEN)
        totals->worst_unproven_error = fmax(totals->worst_unproven_error, error);
    if (status == GLC_OPTIMAL || status == GLC_UNPROVEN)
        totals->by_error[bin_of(error)]++;
}

void tally_results(tally *totals, const glc_results *results)
{
    for (int64_t i = 0; i < results->count; i++)
        count(totals, results->status[i], results->error[i], results->objective[i],
              (int64_t[]){results->iterations[i], results->newton_steps[i], results->pivots[i]});
}

glc_status stored_status(const glc_stored_block *block, int64_t i)
{
    double status = block->field[GLC_FIELD_STATUS][i];
    return status >= GLC_OPTIMAL && status <= GLC_INVALID ? (glc_status)status : 0;
}

void tally_stored(tally *totals, const glc_stored_block *block)
{
    for (int64_t i = 0; i < block->count; i++) {
        int64_t work[KINDS_OF_WORK];
        for (int k = 0; k < KINDS_OF_WORK; k++) {
            double stored = block->field[GLC_FIELD_ITERATIONS + k][i];
            work[k] = fabs(stored) <= 1e15 ? (int64_t)stored : 0;
        }
        count(totals, stored_status(block, i), block->field[GLC_FIELD_ERROR][i],
              block->field[GLC_FIELD_OBJECTIVE][i], work);
    }
}

void tally_merge(tally *totals, const tally *more)
{
    totals->instances += more->instances;
    for (int k = 0; k < KINDS_OF_WORK; k++)
        totals->work[k] += more->work[k];
    for (int status = 0; status <= GLC_INVALID; status++)
        totals->by_status[status] += more->by_status[status];
    for (int bin = 0; bin < ERROR_BINS; bin++)
        totals->by_error[bin] += more->by_error[bin];
    totals->worst_error = fmax(totals->worst_error, more->worst_error);
    totals->worst_unproven_error = fmax(totals->worst_unproven_error, more->worst_unproven_error);
    if (more->instances > 0)
        totals->objective = more->objective;
}

bool all_proven(const tally *totals)
{
    const int64_t *by_status = totals->by_status;
    return by_status[GLC_OPTIMAL] + by_status[GLC_INFEASIBLE] + by_status[GLC_UNBOUNDED] ==
           totals->instances;
}

double median_error(const tally *totals)
{
    if (totals->by_status[GLC_UNPROVEN] == 0)
        return NAN;
    double below = (double)(totals->by_status[GLC_OPTIMAL] + totals->by_status[GLC_UNPROVEN]) / 2;
    int bin = 0;
    while (below > (double)totals->by_error[bin])
        below -= (double)totals->by_error[bin++];
    const double place = bin + below / (double)totals->by_error[bin];
    return fmin(pow(10, LEAST_DECADE + place / BINS_IN_A_DECADE),
                fmax(totals->worst_error, totals->worst_unproven_error));
}

const char *plural(int64_t count)
{
    return count == 1 ? "" : "s";
}

void print_fact(const char *label, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    printf("  %-13s", label);
    vprintf(format, arguments);
    putchar('\n');
    va_end(arguments);
}

static void print_work(const char *label, int64_t work, int64_t instances)
{
    const double each = (double)work / (double)instances;
    if (work > 0 && instances > 1)
        print_fact(label, each < 10 ? "%.2g on average" : "%.0f on average", each);
    else if (work > 0)
        print_fact(label, "%" PRId64, work);
}

void print_tally(const tally *totals)
{
    for (glc_status status = 0; status <= GLC_INVALID; status++)
        if (totals->by_status[status] > 0)
            print_fact(glc_status_name(status), "%" PRId64, totals->by_status[status]);
    if (totals->instances == 1 && !isnan(totals->objective))
        print_fact("objective", "%.10g", totals->objective);
    if (totals->instances > 1 && !isnan(median_error(totals)))
        print_fact("median error", "about %.1e", median_error(totals));
    if (!isnan(totals->worst_error))
        print_fact("worst error", "%.2e%s", totals->worst_error,
                   totals->by_status[GLC_UNPROVEN] > 0 ? " among the optimal" : "");
    if (!isnan(totals->worst_unproven_error))
        print_fact("worst error", "%.2e among the unproven", totals->worst_unproven_error);
    static const char *const labels[KINDS_OF_WORK] = {"iterations", "Newton steps", "pivots"};
    for (int k = 0; k < KINDS_OF_WORK; k++)
        print_work(labels[k], totals->work[k], totals->instances);
}

json_t *tally_json(const tally *totals)
{
    json_t *object = json_pack("{sI}", "instances", (json_int_t)totals->instances);
    for (glc_status status = GLC_OPTIMAL; status <= GLC_INVALID; status++)
        object = merged(object, json_pack("{sI}", glc_status_name(status),
                                          (json_int_t)totals->by_status[status]));
    if (totals->instances == 1)
        object = merged(object, json_pack("{so}", "objective", number_json(totals->objective)));
    object = merged(object,
                    json_pack("{so so so}", "median_error", number_json(median_error(totals)),
                              "worst_error", number_json(totals->worst_error),
                              "worst_unproven_error", number_json(totals->worst_unproven_error)));
    for (int k = 0; k < KINDS_OF_WORK; k++)
        object = merged(object, json_pack("{sI}", glc_field_name(GLC_FIELD_ITERATIONS + k),
                                          (json_int_t)totals->work[k]));
    return object;
}
