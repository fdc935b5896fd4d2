/* k-means with one more centre at a time, on the entries that vary most for their size. */
#include "solve/regimes.h"

typedef double point[GLC_MOST_FEATURES];

/* An infinite bound counts as lying just beyond the finite ones. */
static void locate(const glc_sorter *sorter, const glc_instance *lp, point features)
{
    const double farthest = 4;
    for (int32_t f = 0; f < sorter->features; f++) {
        const double value = glc_part_of(lp, (glc_part)sorter->part[f])[sorter->index[f]];
        features[f] = glc_clip(value * sorter->weight[f], -farthest, farthest);
    }
}

static double squared_distance(const glc_sorter *sorter, const point a, const point b)
{
    double sum = 0;
    for (int32_t f = 0; f < sorter->features; f++)
        sum += (a[f] - b[f]) * (a[f] - b[f]);
    return sum;
}

static int nearest(const glc_sorter *sorter, const point features)
{
    int best = 0;
    double least = INFINITY;
    for (int r = 0; r < sorter->regimes; r++) {
        const double distance = squared_distance(sorter, features, sorter->centre[r]);
        best = distance < least ? r : best;
        least = distance < least ? distance : least;
    }
    return best;
}

int glc_nearest_regime(const glc_sorter *sorter, const glc_instance *lp)
{
    point features;
    if (sorter->regimes == 1)
        return 0;
    locate(sorter, lp, features);
    return nearest(sorter, features);
}

/* Features */

/* Puts the entry among the features if it varies more than one of them. */
static void consider(glc_sorter *sorter, double *spreads, const glc_sample *sample, glc_part part,
                     int32_t index)
{
    double sum = 0, squares = 0, infinite = 0;
    for (int k = 0; k < sample->count; k++) {
        const double value = glc_bound(glc_part_of(&sample->lp[k], part)[index]);
        sum += isinf(value) ? 0 : value;
        squares += isinf(value) ? 0 : value * value;
        infinite += isinf(value) != 0;
    }
    const double count = sample->count;
    const double spread = infinite == count ? 0
                          : squares > 0     ? 1 - sum * sum / (count * squares)
                                            : infinite / count;
    int32_t f = sorter->features;
    if (f == GLC_MOST_FEATURES)
        for (int32_t other = f = 0; other < GLC_MOST_FEATURES; other++)
            f = spreads[other] < spreads[f] ? other : f;
    if (!(spread > spreads[f] + 1e-12))
        return;
    sorter->features += f == sorter->features;
    spreads[f] = spread;
    sorter->part[f] = (int32_t)part;
    sorter->index[f] = index;
    sorter->weight[f] = squares > 0 ? sqrt(count / squares) : 1;
}

static void choose_features(const glc_sparse *a, const glc_sample *sample, glc_sorter *sorter)
{
    double spreads[GLC_MOST_FEATURES] = {0};
    for (glc_part part = 0; part < GLC_OFFSET; part++)
        for (int32_t index = 0; index < glc_part_length(part, a); index++)
            consider(sorter, spreads, sample, part, index);
}

/* Clusters */

struct cloud {
    int count;
    point at[GLC_MOST_SAMPLES];
    int regime[GLC_MOST_SAMPLES];
};

/* Gives each point to its nearest centre. Returns the fewest that a centre has. */
static int assign(const glc_sorter *sorter, struct cloud *cloud, int *members)
{
    int fewest = cloud->count;
    for (int r = 0; r < sorter->regimes; r++)
        members[r] = 0;
    for (int k = 0; k < cloud->count; k++) {
        cloud->regime[k] = nearest(sorter, cloud->at[k]);
        members[cloud->regime[k]]++;
    }
    for (int r = 0; r < sorter->regimes; r++)
        fewest = members[r] < fewest ? members[r] : fewest;
    return fewest;
}

/* Lloyd's rounds. Returns the sum of squared distances, or infinity if a regime is too small. */
static double settle(glc_sorter *sorter, struct cloud *cloud, int least)
{
    int members[GLC_MOST_REGIMES] = {0};
    for (int round = 0; round < 6; round++) {
        assign(sorter, cloud, members);
        for (int r = 0; r < sorter->regimes; r++)
            for (int32_t f = 0; f < sorter->features; f++)
                sorter->centre[r][f] = 0;
        for (int k = 0; k < cloud->count; k++)
            for (int32_t f = 0; f < sorter->features; f++)
                sorter->centre[cloud->regime[k]][f] += cloud->at[k][f] / members[cloud->regime[k]];
    }
    double sum = assign(sorter, cloud, members) < least ? INFINITY : 0;
    for (int k = 0; k < cloud->count; k++)
        sum += squared_distance(sorter, cloud->at[k], sorter->centre[cloud->regime[k]]);
    return sum;
}

/* A new centre, at the point that lies farthest from its own. */
static void add_centre(glc_sorter *sorter, const struct cloud *cloud)
{
    int farthest = 0;
    double most = 0;
    for (int k = 0; k < cloud->count; k++) {
        double distance = squared_distance(sorter, cloud->at[k], sorter->centre[cloud->regime[k]]);
        farthest = distance > most ? k : farthest;
        most = distance > most ? distance : most;
    }
    for (int32_t f = 0; f < sorter->features; f++)
        sorter->centre[sorter->regimes][f] = cloud->at[farthest][f];
    sorter->regimes++;
}

/* Splitting mere noise gains little, so each further regime must cut the spread by a good share. */
void glc_find_regimes(const glc_sparse *a, const glc_sample *sample, int least, glc_sorter *sorter)
{
    const double share_left = 0.7;
    struct cloud cloud = {.count = sample->count};
    *sorter = (glc_sorter){.regimes = 1};
    if (sample->count < 2 * least)
        return;
    choose_features(a, sample, sorter);
    for (int k = 0; k < cloud.count; k++)
        locate(sorter, &sample->lp[k], cloud.at[k]);
    double wanted = settle(sorter, &cloud, least);
    for (glc_sorter more = *sorter; more.regimes < GLC_MOST_REGIMES;) {
        wanted *= share_left;
        add_centre(&more, &cloud);
        const double spread = settle(&more, &cloud, least);
        if (spread < wanted) {
            *sorter = more;
            wanted = spread;
        }
    }
}
