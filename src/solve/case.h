/* One instance on a bench. Methods offer it points and rays in its reduced form. It restores each,
 * asks the checker, keeps the best in the results, and closes on a proof.
 *
 * All that lasts is in the ticket and its results, so a case can be put down and taken up again on
 * any bench. An instance whose results hold a ray is unbounded or infeasible. It goes on without
 * its cost, until a feasible point or a Farkas ray tells which. */
#ifndef GLC_SOLVE_CASE_H
#define GLC_SOLVE_CASE_H

#include "solve/bench.h"
#include "solve/feed.h"

typedef struct glc_case {
    glc_ticket ticket;
    const glc_options *options;
    glc_bench *bench;
    glc_tools *tools;
    glc_instance lp; /* what the methods solve */
    double deadline; /* on omp_get_wtime's clock */
    double work;     /* counted since it was taken up, in about nanoseconds */
    double error;    /* of the last point offered; only its primal part once a ray is held */
} glc_case;

/* Takes up an instance for the first time. That closes it if it is invalid, if presolve proves it
 * infeasible, or if its start is optimal already. */
glc_code glc_case_open(glc_case *c, const glc_ticket *ticket, const glc_options *options,
                       glc_bench *bench, glc_error *err);

/* Takes up an open instance again, in the presolved form. */
glc_code glc_case_resume(glc_case *c, const glc_ticket *ticket, const glc_options *options,
                         glc_bench *bench, glc_error *err);

glc_code glc_case_change_form(glc_case *c, glc_form_kind kind, glc_error *err);

#define GLC_RESULT(c, field) ((c)->ticket.results->field[(c)->ticket.row])

static inline bool glc_case_is_closed(const glc_case *c)
{
    return GLC_RESULT(c, status) != 0;
}

static inline bool glc_case_holds_ray(const glc_case *c)
{
    return GLC_RESULT(c, ray) != NULL;
}

/* Whether it is open and has time left. */
bool glc_case_goes_on(const glc_case *c);

/* Offers a point in the user's terms, unless nothing is known of x. Either may be NULL. */
void glc_case_guess(glc_case *c, const double *x, const double *y);

/* Puts the best point so far in tools->x and tools->y. False if there is none. */
bool glc_case_recall(glc_case *c);

/* Offers tools->x and tools->y. Returns whether they pass, which under --vertex closes the case
 * only if they are a vertex. */
bool glc_offer_point(glc_case *c, bool is_vertex);

/* The same for a network's guess, which is offered again if it fails and can be mended. */
void glc_offer_rough_point(glc_case *c);

/* Each offers a direction that may need its noise cleared. */
void glc_offer_farkas_ray(glc_case *c, const double *y);
glc_code glc_offer_improving_ray(glc_case *c, const double *x, glc_error *err);

/* Closes an open case as unproven. */
void glc_case_give_up(glc_case *c);

#endif
