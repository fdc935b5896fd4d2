#include "lp/matching.h"

#include <math.h>

enum { NOBODY = -1 };

glc_code glc_matcher_reserve(glc_pool *pool, int32_t jobs, int32_t workers, glc_matcher *matcher,
                             glc_error *err)
{
    *matcher = (glc_matcher){jobs,
                             workers,
                             GLC_NEW(pool, double, workers),
                             GLC_NEW(pool, double, workers),
                             GLC_NEW(pool, int32_t, workers),
                             GLC_NEW(pool, int32_t, workers),
                             GLC_NEW(pool, int32_t, workers)};
    return glc_pool_status(pool, err);
}

/* Offers a job to the workers from queue[settled] on, and moves the nearest of them there. Among
 * equals a free one comes first, as that ends the search. */
static int32_t settle_nearest(const glc_matcher *m, int32_t settled, int32_t job,
                              const double *cost, double head_start)
{
    int32_t nearest = settled;
    double least = INFINITY;
    for (int32_t k = settled; k < m->workers; k++) {
        const int32_t worker = m->queue[k];
        const double offer = head_start + cost[worker] + m->price[worker];
        if (offer < m->distance[worker]) {
            m->distance[worker] = offer;
            m->reached_from[worker] = job;
        }
        if (m->distance[worker] < least ||
            (m->distance[worker] == least && m->job_of[worker] == NOBODY)) {
            least = m->distance[worker];
            nearest = k;
        }
    }
    const int32_t worker = m->queue[nearest];
    m->queue[nearest] = m->queue[settled];
    return m->queue[settled] = worker;
}

/* Dijkstra's search for a free worker. The prices then rise so that each job on the way still has
 * its cheapest worker. */
static int32_t find_free_worker(const glc_matcher *m, const double *costs, int32_t job)
{
    for (int32_t worker = 0; worker < m->workers; worker++) {
        m->distance[worker] = INFINITY;
        m->queue[worker] = worker;
    }
    int32_t settled = 0, worker = NOBODY;
    for (; job != NOBODY; job = m->job_of[worker]) {
        const double *cost = costs + (int64_t)job * m->workers;
        const double head_start =
            worker == NOBODY ? 0 : m->distance[worker] - cost[worker] - m->price[worker];
        worker = settle_nearest(m, settled++, job, cost, head_start);
    }
    for (int32_t k = 0; k < settled; k++)
        m->price[m->queue[k]] += m->distance[worker] - m->distance[m->queue[k]];
    return worker;
}

void glc_match(const glc_matcher *matcher, const double *cost, int32_t *worker_of)
{
    for (int32_t worker = 0; worker < matcher->workers; worker++) {
        matcher->price[worker] = 0;
        matcher->job_of[worker] = NOBODY;
    }
    for (int32_t added = 0; added < matcher->jobs; added++) {
        worker_of[added] = NOBODY;
        for (int32_t worker = find_free_worker(matcher, cost, added); worker != NOBODY;) {
            const int32_t job = matcher->reached_from[worker], released = worker_of[job];
            matcher->job_of[worker] = job;
            worker_of[job] = worker;
            worker = released;
        }
    }
}
