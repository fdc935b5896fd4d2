/* A period on the CPU. The build sets GLC_REAL, GLC_KERNELS and the instruction set. */
#include "backend/cpu/messages.h"
#include "backend/cpu/product.h"

struct glc_reflector {
    int64_t n;
    bool is_dense;
    struct dense_form dense;
    struct sparse_form sparse;
};

/* One group's orders, as vectors. */
struct group_orders {
    double sigma[GLC_LANES], age[GLC_LANES];
};

static glc_code pack(glc_pool *pool, const glc_equations *equations, const glc_basis *basis,
                     glc_reflector **reflector, glc_error *err)
{
    glc_reflector *made = *reflector = GLC_NEW(pool, glc_reflector, 1);
    GLC_PASS(glc_pool_status(pool, err));
    *made = (glc_reflector){.n = equations->w.cols, .is_dense = basis != NULL};
    return basis ? pack_dense(pool, basis, &made->dense, err)
                 : pack_sparse(pool, equations, &made->sparse, err);
}

static void reflect_in_passes(const glc_reflector *reflector, int active, int passes,
                              const vector *in, vector *out, vector *work)
{
    int64_t size = reflector->n * PARTS;
    if (reflector->is_dense)
        reflect_dense(&reflector->dense, active, in, out, work);
    else
        for (int group = 0; group < glc_groups(active); group++)
            reflect_sparse(&reflector->sparse, passes, in + group * size, out + group * size, work);
}

static void reflect(const glc_reflector *reflector, int active, const void *in, void *out,
                    void *work)
{
    reflect_in_passes(reflector, active, reflector->sparse.passes, in, out, work);
}

static struct group_orders orders_of(const glc_order *orders, int group, int steps_on)
{
    struct group_orders of;
    for (int lane = 0; lane < GLC_LANES; lane++) {
        of.sigma[lane] = orders[group * GLC_LANES + lane].sigma;
        of.age[lane] = orders[group * GLC_LANES + lane].age + steps_on;
    }
    return of;
}

static void open_period(const glc_reflector *reflector, int active, const glc_state *shared,
                        const glc_order *orders)
{
    const glc_state state = *shared; /* here and below, a copy that no store can alias */
    const int64_t n = reflector->n;
    for (int group = 0; group < glc_groups(active); group++) {
        const struct group_orders of = orders_of(orders, group, 0);
        for (int64_t j = group * n; j < (group + 1) * n; j++)
            EACH_LANE (lane)
                glc_open_period(&state, j * GLC_LANES + lane, of.sigma[lane], of.age[lane]);
    }
}

/* Runs glc_shift_period or glc_close_period over a group, and adds to its sums. */
GLC_INLINE void measure_group(int64_t n, int group, const glc_state *shared,
                              const struct group_orders of, bool closing, glc_sums *sums)
{
    const glc_state state = *shared;
    double total[GLC_SUMS][GLC_LANES] = {0};
    for (int64_t j = group * n; j < (group + 1) * n; j++)
        EACH_LANE (lane)
            (closing ? glc_close_period : glc_shift_period)(&state, j * GLC_LANES + lane,
                                                            of.sigma[lane], of.age[lane],
                                                            &total[0][lane], GLC_LANES);
    for (int lane = 0; lane < GLC_LANES; lane++)
        for (int which = 0; which < GLC_SUMS; which++)
            sums[group * GLC_LANES + lane].of[which] += total[which][lane];
}

/* The dense form has its reflection ready. The sparse form finishes it on the way, which saves a
 * pass over the variables. */
GLC_INLINE void step_group(const glc_reflector *reflector, int group, const glc_state *shared,
                           const struct group_orders of, bool keep_v, vector *y)
{
    const glc_state state = *shared;
    const int64_t n = reflector->n;
    const bool is_dense = reflector->is_dense;
    const struct packed_rows expand = reflector->sparse.expand;
    const vector *w = (vector *)state.delta[GLC_DELTA_W] + group * n * PARTS;
    const vector *ready = (vector *)state.delta[GLC_REFLECTED] + group * n * PARTS;
    real weight[GLC_LANES];
    EACH_LANE (lane)
        weight[lane] = glc_anchor_weight(of.age[lane]);
    if (!is_dense)
        solve_normal(&reflector->sparse, w, y);
    for (int64_t j = 0; j < n; j++) {
        _Alignas(vector) real reflected[GLC_LANES];
        store((vector *)reflected,
              is_dense ? scaled(1, ready + j * PARTS) : reflected_variable(expand, j, w, y));
        EACH_LANE (lane)
            glc_step(&state, (group * n + j) * GLC_LANES + lane, reflected[lane], weight[lane],
                     keep_v);
    }
}

static void finish_period(const glc_reflector *reflector, int active, const glc_state *state,
                          const glc_order *orders, int steps, glc_sums *sums, void *work)
{
    const vector *w = state->delta[GLC_DELTA_W];
    vector *reflected = state->delta[GLC_REFLECTED];
    for (int slot = 0; slot < glc_groups(active) * GLC_LANES; slot++)
        sums[slot] = (glc_sums){0};
    for (int group = 0; group < glc_groups(active); group++)
        measure_group(reflector->n, group, state, orders_of(orders, group, 0), false, sums);
    for (int step = 1; step < steps - 1; step++) {
        if (reflector->is_dense)
            reflect_dense(&reflector->dense, active, w, reflected, work);
        for (int group = 0; group < glc_groups(active); group++) {
            if (step < steps - 2)
                step_group(reflector, group, state, orders_of(orders, group, step), false, work);
            else
                step_group(reflector, group, state, orders_of(orders, group, step), true, work);
        }
    }
    reflect_in_passes(reflector, active, 1, w, reflected, work);
    for (int group = 0; group < glc_groups(active); group++)
        measure_group(reflector->n, group, state, orders_of(orders, group, steps - 1), true, sums);
}

extern const glc_tensor_kernels GLC_TENSOR_KERNELS;

const glc_kernels GLC_KERNELS = {
    sizeof(real), pack, reflect,   open_period, finish_period,      multiply,
    pack_matrix,  send, pack_gram, solve_gram,  &GLC_TENSOR_KERNELS};
