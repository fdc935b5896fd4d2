#include "finish/core/learned.h"

#include <string.h>

#include "base/clones.h"
#include "finish/core/sparse_basis.h"

enum { MOST_ENTRIES = 1 << 19, ROOM_TO_GROW = 256 };

struct glc_learned_core {
    const glc_learned_family *family;
    glc_sparse_basis basis;
    glc_core core;
};

struct glc_learned_family {
    const glc_sparse *a;
    double *unit;
    double *side; /* 1 where a variable rests at its upper bound; doubles, for the vector loop */
    glc_basis_program program;
    glc_learned_core original; /* priced for the typical instance, and never solved */
};

void glc_core_observe(glc_core_plan *plan, const glc_sparse *a, const glc_instance *lp,
                      const uint8_t *status)
{
    for (int32_t v = 0, i = -a->cols; i < a->rows; v++, i++) {
        bool is_fixed =
            i < 0 ? lp->col_lower[v] == lp->col_upper[v] : lp->row_lower[i] == lp->row_upper[i];
        bool has_pivoted = (status[v] == GLC_BASIC) != (plan->status[v] == GLC_BASIC);
        if (is_fixed ? has_pivoted : status[v] != plan->status[v])
            plan->in_core[v] = 1;
    }
}

static int32_t with_room(int32_t count, int32_t limit)
{
    return count < limit - ROOM_TO_GROW ? count + ROOM_TO_GROW : limit;
}

static glc_code init_core(glc_pool *pool, const glc_learned_family *family, int32_t rows,
                          int32_t cols, glc_learned_core *learned, glc_error *err)
{
    learned->family = family;
    GLC_PASS(glc_sparse_basis_init(pool, &family->program, &learned->basis, err));
    return glc_core_init(pool, family->a, family->unit, &learned->basis.reference, rows, cols,
                         &learned->core, err);
}

static glc_code init_basis(glc_pool *pool, const glc_sparse *a, const uint8_t *status,
                           glc_learned_family *family, glc_error *err)
{
    int32_t variables = a->cols + a->rows;
    bool *is_basic = GLC_NEW(pool, bool, variables);
    family->a = a;
    family->unit = GLC_NEW(pool, double, variables);
    family->side = GLC_NEW(pool, double, variables);
    GLC_PASS(glc_pool_status(pool, err));
    for (int32_t v = 0; v < variables; v++) {
        is_basic[v] = status[v] == GLC_BASIC;
        family->side[v] = status[v] == GLC_AT_UPPER;
    }
    GLC_PASS(glc_core_units(a, family->unit, err));
    return glc_basis_program_init(pool, a, family->unit, is_basic, &family->program, err);
}

glc_code glc_learned_family_create(glc_pool *pool, const glc_sparse *a, const glc_core_plan *plan,
                                   const glc_instance *typical, const glc_learned_family **family,
                                   glc_error *err)
{
    *family = NULL;
    glc_learned_family *made = GLC_NEW(pool, glc_learned_family, 1);
    GLC_PASS(glc_pool_status(pool, err));
    GLC_PASS(init_basis(pool, a, plan->status, made, err));
    int32_t rows = 0, cols = 0, count = 0;
    for (int32_t v = 0; v < a->cols + a->rows; v++)
        *(made->program.is_basic[v] ? &rows : &cols) += plan->in_core[v] != 0;
    if ((int64_t)rows * cols > MOST_ENTRIES)
        return GLC_OK;

    glc_core *core = &made->original.core;
    GLC_PASS(init_core(pool, made, rows, cols, &made->original, err));
    glc_core_begin(core, typical);
    glc_core_price(core);
    for (int32_t v = 0; v < core->variables; v++)
        if (plan->in_core[v])
            core->ranked[count++].variable = v;
    glc_core_add(core, core->ranked, count);
    *family = made;
    return GLC_OK;
}

glc_code glc_learned_core_create(glc_pool *pool, const glc_learned_family *family,
                                 glc_learned_core **learned, glc_error *err)
{
    const glc_core *original = &family->original.core;
    *learned = GLC_NEW(pool, glc_learned_core, 1);
    GLC_PASS(glc_pool_status(pool, err));
    return init_core(pool, family, with_room(original->basic.count, family->a->rows),
                     with_room(original->nonbasic.count, family->a->cols), *learned, err);
}

GLC_CLONED static void rest_all(glc_core *core, const double *side)
{
    const double *lower = core->lower, *upper = core->upper;
    double *restrict value = core->value;
    for (int32_t v = 0; v < core->variables; v++)
        value[v] = glc_resting_value(lower[v], upper[v], side[v] != 0);
    core->work += core->variables / 4;
}

glc_core_result glc_learned_core_solve(glc_learned_core *learned, const glc_instance *lp,
                                       int64_t work_limit, double *x, double *y)
{
    const glc_core *original = &learned->family->original.core;
    glc_core *core = &learned->core;
    glc_core_begin(core, lp);
    rest_all(core, learned->family->side);
    if (memcmp(core->cost, original->cost, (size_t)core->cols * sizeof(double)) != 0)
        glc_core_price(core);
    else
        for (int32_t k = 0; k < glc_core_members(original); k++)
            core->reduced[original->variable_of[k]] = original->reduced[original->variable_of[k]];
    glc_core_copy(core, original);
    glc_core_result result = glc_core_solve(core, work_limit, x, y);
    if (result.outcome == GLC_CORE_OPTIMAL && !(core->drift <= 1))
        result.outcome = GLC_CORE_FAILED;
    return result;
}
