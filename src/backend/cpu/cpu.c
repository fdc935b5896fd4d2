/* The CPU back end: which kernels to run, and the slots that they run on. */
#include <float.h>
#include <stdio.h>
#include <string.h>

#include "backend/cpu/kernels.h"

struct instruction_set {
    const char *name;
    bool present;
    const glc_kernels *single, *exact;
};

struct cpu_projector {
    glc_projector head;
    glc_pool pool;
    const glc_kernels *working, *exact;
    glc_reflector *working_reflector, *exact_reflector;
};

struct cpu_slots {
    glc_slots head;
    glc_pool pool;
    glc_state state;
    glc_order orders[GLC_MOST_GROUPS * GLC_LANES];
    glc_sums sums[GLC_MOST_GROUPS * GLC_LANES];
    double *work;   /* [groups][rows][lanes] */
    double *vector; /* [cols] */
};

static struct instruction_set find_instruction_set(int wanted)
{
#ifdef __x86_64__
    bool avx512 = __builtin_cpu_supports("avx512f");
    bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
    if (wanted == GLC_KERNELS_AVX512 || (wanted == GLC_KERNELS_AUTO && avx512))
        return (struct instruction_set){"avx512", avx512, &glc_kernels_avx512_float,
                                        &glc_kernels_avx512_double};
    if (wanted == GLC_KERNELS_AVX2 || (wanted == GLC_KERNELS_AUTO && avx2))
        return (struct instruction_set){"avx2", avx2, &glc_kernels_avx2_float,
                                        &glc_kernels_avx2_double};
#endif
    return (struct instruction_set){"portable",
                                    wanted == GLC_KERNELS_AUTO || wanted == GLC_KERNELS_PORTABLE,
                                    &glc_kernels_portable_float, &glc_kernels_portable_double};
}

/* A form of the projection. Its cost is in the time of one multiply-add of the dense kernel. */
struct form {
    bool dense, single;
    double flops, cost;
};

static struct form count_form(const glc_equations *equations, bool dense, int precision)
{
    const double entry_cost = 2.5, row_cost = 8;
    double m = equations->w.rows, n = equations->w.cols, k = glc_basis_rows(&equations->w);
    double entries =
        dense ? k * (2 * n - k)
              : 2 * (double)(glc_nonzeros(&equations->w) + glc_nonzeros(&equations->factor.lower));
    bool safe = dense || glc_factor_tolerates(equations, FLT_EPSILON);
    bool single = precision == GLC_PRECISION_AUTO ? safe : precision == GLC_PRECISION_SINGLE;
    double cost = dense ? entries : entry_cost * entries + row_cost * (3 * m + n);
    return (struct form){dense, single, 2 * entries, single ? cost : 2 * cost};
}

static struct form choose_form(const glc_equations *equations, const glc_options *options)
{
    struct form dense = count_form(equations, true, options->precision);
    struct form sparse = count_form(equations, false, options->precision);
    if (options->projector == GLC_PROJECTOR_AUTO)
        return dense.cost < sparse.cost ? dense : sparse;
    return options->projector == GLC_PROJECTOR_DENSE ? dense : sparse;
}

double glc_cpu_step_work(const glc_equations *equations, const glc_options *options)
{
    const double cost_per_ns = 100;
    return choose_form(equations, options).cost / cost_per_ns;
}

static glc_code pack_reflectors(struct cpu_projector *cpu, bool dense, glc_error *err)
{
    glc_code st = GLC_OK;
    glc_pool scratch = {0};
    const glc_equations *equations = cpu->head.equations;
    glc_basis storage, *basis = dense ? &storage : NULL;
    if (dense)
        GLC_TRY(glc_basis_init(&scratch, &equations->w, basis, err));
    GLC_TRY(cpu->exact->pack(&cpu->pool, equations, basis, &cpu->exact_reflector, err));
    cpu->working_reflector = cpu->exact_reflector;
    if (cpu->working != cpu->exact)
        GLC_TRY(cpu->working->pack(&cpu->pool, equations, basis, &cpu->working_reflector, err));
done:
    glc_pool_release(&scratch);
    return st;
}

const glc_kernels *glc_cpu_kernels(bool single)
{
    const struct instruction_set set = find_instruction_set(GLC_KERNELS_AUTO);
    return single ? set.single : set.exact;
}

static glc_code need_instruction_set(int wanted, struct instruction_set *set, glc_error *err)
{
    *set = find_instruction_set(wanted);
    if (!set->present)
        return GLC_FAIL(err, GLC_BAD_INPUT, "this processor lacks the kernels that were asked for");
    return GLC_OK;
}

glc_code glc_cpu_kernels_for(const glc_options *options, bool single, const glc_kernels **kernels,
                             glc_error *err)
{
    struct instruction_set set;
    GLC_PASS(need_instruction_set(options->kernels, &set, err));
    *kernels = single ? set.single : set.exact;
    return GLC_OK;
}

const glc_reflector *glc_cpu_reflector_of(const glc_projector *projector, bool exact,
                                          const glc_kernels **kernels)
{
    const struct cpu_projector *cpu = (const struct cpu_projector *)projector;
    *kernels = exact ? cpu->exact : cpu->working;
    return exact ? cpu->exact_reflector : cpu->working_reflector;
}

glc_code glc_cpu_reflector(glc_pool *pool, const glc_equations *equations,
                           glc_reflector **reflector, glc_error *err)
{
    const glc_options exact = {.precision = GLC_PRECISION_DOUBLE};
    const glc_kernels *kernels = glc_cpu_kernels(false);
    struct cpu_projector cpu = {
        .head.equations = equations, .pool = *pool, .working = kernels, .exact = kernels};
    const glc_code st = pack_reflectors(&cpu, choose_form(equations, &exact).dense, err);
    *pool = cpu.pool;
    *reflector = cpu.exact_reflector;
    return st;
}

static void release(glc_projector *projector)
{
    glc_pool_destroy(&((struct cpu_projector *)projector)->pool);
}

static glc_code prepare(const glc_equations *equations, const glc_options *options,
                        glc_projector **projector, glc_error *err)
{
    struct instruction_set set;
    GLC_PASS(need_instruction_set(options->kernels, &set, err));
    struct form form = choose_form(equations, options);
    glc_pool pool = {0};
    struct cpu_projector *cpu = GLC_NEW(&pool, struct cpu_projector, 1);
    GLC_PASS(glc_pool_status(&pool, err));
    *cpu = (struct cpu_projector){.head = {.backend = &glc_cpu_backend,
                                           .equations = equations,
                                           .form = form.dense ? "dense" : "sparse",
                                           .precision = form.single ? "single" : "double",
                                           .step_flops = form.flops,
                                           .period = form.dense ? 32 : 48,
                                           .width = (form.dense ? 2 : 1) * GLC_LANES},
                                  .pool = pool,
                                  .working = form.single ? set.single : set.exact,
                                  .exact = set.exact};
    snprintf(cpu->head.device, sizeof cpu->head.device, "cpu (%s)", set.name);
    *projector = &cpu->head;
    return pack_reflectors(cpu, form.dense, err);
}

static void close_slots(glc_slots *slots)
{
    glc_pool_destroy(&((struct cpu_slots *)slots)->pool);
}

static glc_code open_slots(const glc_projector *projector, int width, glc_slots **slots,
                           glc_error *err)
{
    const struct cpu_projector *cpu = (const struct cpu_projector *)projector;
    const glc_sparse *w = &projector->equations->w;
    int64_t lanes = (int64_t)glc_groups(width) * GLC_LANES;
    glc_pool first = {0};
    struct cpu_slots *made = GLC_NEW(&first, struct cpu_slots, 1);
    GLC_PASS(glc_pool_status(&first, err));
    glc_pool *pool = &made->pool;
    *pool = first;
    *slots = &made->head;
    made->head =
        (glc_slots){projector, GLC_NEW(pool, double, glc_record_size(projector->equations)), 1};
    for (int array = 0; array < GLC_KEPT_ARRAYS; array++)
        made->state.kept[array] = GLC_NEW(pool, double, lanes * w->cols);
    for (int array = 0; array < GLC_DELTA_ARRAYS; array++)
        made->state.delta[array] = glc_pool_alloc(pool, lanes * w->cols, cpu->working->real_size);
    made->work = GLC_NEW(pool, double, lanes * w->rows);
    made->vector = GLC_NEW(pool, double, w->cols);
    for (int slot = 0; slot < lanes; slot++)
        made->orders[slot] = (glc_order){.sigma = 1};
    return glc_pool_status(pool, err);
}

/* A slot's first variable. The others follow at a stride of GLC_LANES. */
static double *lane_of(const struct cpu_slots *cpu, int array, int slot)
{
    int64_t n = cpu->head.projector->equations->w.cols;
    return cpu->state.kept[array] + slot / GLC_LANES * n * GLC_LANES + slot % GLC_LANES;
}

static void copy_strided(int64_t n, const double *from, int from_stride, double *to, int to_stride)
{
    for (int64_t j = 0; j < n; j++)
        to[j * to_stride] = from[j * from_stride];
}

static glc_code load(glc_slots *slots, int count, const int *which, glc_error *err)
{
    (void)err;
    struct cpu_slots *cpu = (struct cpu_slots *)slots;
    const glc_equations *equations = slots->projector->equations;
    const double zero = 0;
    int64_t n = equations->w.cols;
    for (int i = 0; i < count; i++) {
        glc_record record = glc_record_at(equations, slots->stage, i);
        glc_equations_lift(equations, record.y, cpu->vector, cpu->work);
        copy_strided(n, cpu->vector, 1, lane_of(cpu, GLC_ORIGIN, which[i]), GLC_LANES);
        copy_strided(n, record.c, 1, lane_of(cpu, GLC_C, which[i]), GLC_LANES);
        copy_strided(n, record.lower, 1, lane_of(cpu, GLC_LOWER, which[i]), GLC_LANES);
        copy_strided(n, record.upper, 1, lane_of(cpu, GLC_UPPER, which[i]), GLC_LANES);
        copy_strided(n, record.x, 1, lane_of(cpu, GLC_X, which[i]), GLC_LANES);
        copy_strided(n, &zero, 0, lane_of(cpu, GLC_G, which[i]), GLC_LANES);
    }
    return GLC_OK;
}

static glc_code advance(glc_slots *slots, int active, const glc_order *orders, glc_sums *sums,
                        glc_error *err)
{
    (void)err;
    struct cpu_slots *cpu = (struct cpu_slots *)slots;
    const struct cpu_projector *with = (const struct cpu_projector *)slots->projector;
    const glc_state *state = &cpu->state;
    memcpy(cpu->orders, orders, sizeof *orders * (size_t)active);
    with->working->open_period(with->working_reflector, active, state, cpu->orders);
    with->exact->reflect(with->exact_reflector, active, state->kept[GLC_X], state->kept[GLC_G],
                         cpu->work);
    with->working->finish_period(with->working_reflector, active, state, cpu->orders,
                                 with->head.period, cpu->sums, cpu->work);
    memcpy(sums, cpu->sums, sizeof *sums * (size_t)active);
    return GLC_OK;
}

static glc_code fetch(glc_slots *slots, int count, const int *which, glc_error *err)
{
    (void)err;
    struct cpu_slots *cpu = (struct cpu_slots *)slots;
    const glc_equations *equations = slots->projector->equations;
    for (int i = 0; i < count; i++) {
        glc_record record = glc_record_at(equations, slots->stage, i);
        copy_strided(equations->w.cols, lane_of(cpu, GLC_X, which[i]), GLC_LANES, record.x, 1);
        copy_strided(equations->w.cols, lane_of(cpu, GLC_G, which[i]), GLC_LANES, cpu->vector, 1);
        glc_equations_dual(equations, cpu->vector, record.y, cpu->work);
    }
    return GLC_OK;
}

static glc_code move(glc_slots *slots, int count, const int *from, const int *to, glc_error *err)
{
    (void)err;
    struct cpu_slots *cpu = (struct cpu_slots *)slots;
    for (int i = 0; i < count; i++)
        for (int array = 0; array < GLC_KEPT_ARRAYS; array++)
            copy_strided(slots->projector->equations->w.cols, lane_of(cpu, array, from[i]),
                         GLC_LANES, lane_of(cpu, array, to[i]), GLC_LANES);
    return GLC_OK;
}

static glc_code describe(char *text, size_t size, glc_error *err)
{
    (void)err;
    snprintf(text, size, "cpu: %s kernels\n", find_instruction_set(GLC_KERNELS_AUTO).name);
    return GLC_OK;
}

const glc_backend glc_cpu_backend = {prepare, release, open_slots, close_slots, load,
                                     advance, fetch,   move,       describe};
