/* Solving an LP through a core: the few variables whose role may differ from that in a reference
 * basis. The core is solved as a dense tableau, and grows until nothing outside it is violated.
 *
 * The variables are the n columns and then the m rows' activities, so their matrix is W = [A, -I].
 * docs/architecture.md describes the method. */
#ifndef GLC_FINISH_CORE_CORE_H
#define GLC_FINISH_CORE_CORE_H

#include "finish/core/outcome.h"
#include "finish/core/ranking.h"
#include "finish/core/tableau.h"
#include "lp/family.h"

/* The core's variables that are basic in the reference, or those that are not. */
typedef struct glc_roster {
    int32_t count;
    int32_t *variable, *member;
} glc_roster;

/* A factored basis. Whatever makes one embeds it at the head of its own struct. Vectors are
 * [n + m], in the caller's units. */
typedef struct glc_reference {
    const bool *is_basic;
    int64_t work; /* each call adds to it */

    /* Overwrites the basic entries so that W value = 0. */
    void (*solve_values)(struct glc_reference *self, double *value);
    /* Subtracts the W'y that leaves the basic entries 0. */
    void (*reduce_costs)(struct glc_reference *self, double *cost);

    /* Each gives the scaled rates at which basic variables move with nonbasic ones, for the
     * newcomers from `first` on: as rates[newcomer][variable of the other roster]. */
    void (*add_columns)(struct glc_reference *self, const glc_roster *basic,
                        const glc_roster *nonbasic, int32_t first, double *rates);
    void (*add_rows)(struct glc_reference *self, const glc_roster *basic,
                     const glc_roster *nonbasic, int32_t first, double *rates);
} glc_reference;

/* Workspace for one thread. */
typedef struct glc_core {
    int32_t cols, variables;
    const double *unit; /* each variable's value where its scaled value is 1 */
    glc_reference *reference;

    /* The instance and its point, by variable. */
    double *lower, *upper, *cost, *value, *reduced, *ray;
    bool *is_member;

    glc_roster basic, nonbasic;
    int32_t *variable_of; /* by member */
    glc_tableau tableau;
    glc_tableau_data data;
    int64_t work; /* besides the tableau's and the reference's */
    bool has_grown;
    double drift; /* of the last point from the tableau's: at most 1 if rounding explains it */

    glc_ranked *ranked; /* scratch: [n + m] */
    double *rates, *terms;
} glc_core;

/* Fills unit[n + m] from an equilibration of the matrix. */
glc_code glc_core_units(const glc_sparse *a, double *unit, glc_error *err);

/* Borrows the units and the reference. */
glc_code glc_core_init(glc_pool *pool, const glc_sparse *a, const double *unit,
                       glc_reference *reference, int32_t most_rows, int32_t most_cols,
                       glc_core *core, glc_error *err);

/* Takes an instance's bounds and costs, and empties the core. */
void glc_core_begin(glc_core *core, const glc_instance *lp);

static inline int32_t glc_core_members(const glc_core *core)
{
    return core->basic.count + core->nonbasic.count;
}

/* Adds the variables to the core, or as many as there is room for. Returns how many. */
int32_t glc_core_add(glc_core *core, const glc_ranked *variables, int32_t count);

/* Gives an empty core the members of one with the same reference, which has made no pivots. */
void glc_core_copy(glc_core *core, const glc_core *from);

/* Fills `reduced`, for the reference basis if the core is empty, or else for the solved tableau. */
void glc_core_price(glc_core *core);

/* Solves from the nonbasic variables' `value` and the members' `reduced`. */
glc_core_result glc_core_solve(glc_core *core, int64_t work_limit, double *x, double *y);

#endif
