/* Matrices and projections, against the host's products and solves on one vector at a time. */
#include "unit/backend/systems.h"
#include "unit/tensor/suite.h"

struct application {
    const glc_sparse *a;
    const glc_equations *equations;
    glc_operator *op;
    glc_action action;
    int32_t planes, inputs, outputs;
    int64_t lanes;
    double *in, *out, *rows, *work;
};

static struct outputs apply_pass(glc_tape *tape, const glc_weights *weights, const void *context)
{
    const struct application *a = context;
    const glc_planes in = input_at(tape, weights, 0, a->planes, a->inputs);
    const glc_planes out = glc_apply(tape, a->op, a->action, in);
    /* A copy that is made afterwards shows whether the input was left alone. */
    return (struct outputs){
        {out, glc_each(tape, GLC_AFFINE_FORMULA, GLC_CONSTANTS(1), GLC_BUNDLE(in))}};
}

static void act(const struct application *a)
{
    if (a->action == GLC_TIMES) {
        glc_product(a->a, a->in, a->out);
    } else if (a->action == GLC_TRANSPOSED) {
        glc_transposed_product(a->a, a->in, a->out);
    } else if (a->action == GLC_LIFT) {
        glc_equations_lift(a->equations, a->in, a->out, a->work);
    } else if (a->action == GLC_DUAL) {
        glc_equations_dual(a->equations, a->in, a->out, a->work);
    } else {
        glc_product(a->a, a->in, a->rows);
        glc_equations_lift(a->equations, a->rows, a->out, a->work);
        for (int32_t j = 0; j < a->outputs; j++)
            a->out[j] = a->in[j] - 2 * a->out[j];
    }
}

static void apply_plainly(const double *weights, double *out, const void *context)
{
    const struct application *a = context;
    const int64_t lanes = a->lanes;
    for (int64_t plane = 0; plane < a->planes; plane++)
        for (int64_t lane = 0; lane < lanes; lane++) {
            for (int32_t j = 0; j < a->inputs; j++)
                a->in[j] = weights[(plane * a->inputs + j) * lanes + lane];
            act(a);
            for (int32_t i = 0; i < a->outputs; i++)
                out[(plane * a->outputs + i) * lanes + lane] = a->out[i];
        }
    for (int64_t k = 0; k < lanes * a->planes * a->inputs; k++)
        out[lanes * a->planes * a->outputs + k] = weights[k];
}

/* Every action up to `last`. Afterwards it releases the operator. */
static void check_actions(struct bench *bench, struct application a, glc_action last,
                          double tolerance)
{
    const int32_t m = a.a->rows, n = a.a->cols;
    double **vectors[] = {&a.in, &a.out, &a.rows, &a.work};
    for (size_t k = 0; k < COUNT(vectors); k++)
        *vectors[k] = new_values(&bench->pool, m + n);
    a.lanes = bench->tape.device->lanes;
    for (a.action = GLC_TIMES; a.action <= last; a.action++) {
        a.planes = m > 1000 ? 1 : 3;
        a.inputs = a.action == GLC_TRANSPOSED || a.action == GLC_LIFT ? m : n;
        a.outputs = a.action == GLC_TIMES || a.action == GLC_DUAL ? m : n;
        const int64_t count = a.lanes * a.planes * a.inputs;
        check_gradient(&bench->tape,
                       (struct differentiable){apply_pass, apply_plainly, &a, tolerance},
                       draw_values(&bench->pool, &bench->random, count, -1, 1), count);
    }
    a.op->calls->release(a.op);
}

static const struct recipe recipes[] = {
    {"wide", 1, 9, 37, .dependent = 0},   {"tall", 1, 19, 23, .dependent = 2},
    {"no_rows", 1, 0, 5, .dependent = 0}, {"empty", 1, 0, 0, .dependent = 0},
    {"one_row", 1, 1, 3, .dependent = 0}, {"networks", 3, 16, 24, .dependent = 1, .side = 4},
};

void matrices_pass_messages(void **state)
{
    struct bench *bench = *state;
    glc_device *device = bench->tape.device;
    for (size_t k = 0; k < 2 * COUNT(recipes); k++) {
        glc_sparse a[2] = {make_system(&bench->pool, &recipes[k / 2]).w};
        ASSERT_OK(glc_sparse_transpose(&bench->pool, &a[0], &a[1], &err));
        struct application application = {.a = &a[k % 2]};
        ASSERT_OK(device->calls->pack_matrix(device, application.a, &application.op, &err));
        check_actions(bench, application, GLC_TRANSPOSED, 0);
    }
}

static void check_projection(struct bench *bench, const struct recipe *recipe, int precision)
{
    glc_device *device = bench->tape.device;
    glc_options options = bench->options;
    options.projector = bench->variant;
    options.precision = precision;
    const glc_sparse w = make_system(&bench->pool, recipe).w;
    glc_equations equations;
    glc_projector *projector;
    struct application a = {.a = &equations.w, .equations = &equations};
    ASSERT_OK(glc_equations_init(&bench->pool, &w, NULL, &equations, &err));
    ASSERT_OK(device->backend->prepare(&equations, &options, &projector, &err));
    ASSERT_OK(device->calls->pack_projection(device, projector, &a.op, &err));
    const double growth = precision == GLC_PRECISION_DOUBLE ? 1 : fmax(1, equations.condition / 4);
    check_actions(bench, a, GLC_DUAL, growth * rounding_of(&bench->tape));
    device->backend->release(projector);
}

/* The variant is the form. The projector's precision need not be the device's. */
void projections_match_the_equations(void **state)
{
    struct bench *bench = *state;
    for (size_t k = 0; k < COUNT(recipes); k++) {
        check_projection(bench, &recipes[k], GLC_PRECISION_AUTO);
        check_projection(bench, &recipes[k], GLC_PRECISION_DOUBLE);
    }
    /* A GPU solves this one in several levels, with its rows in another order. */
    const struct recipe large = {"many_networks", 100, 16, 24, .dependent = 1, .side = 4};
    if (bench->variant == GLC_PROJECTOR_SPARSE && bench->options.device == GLC_DEVICE_CUDA)
        check_projection(bench, &large, bench->options.precision);
}

/* A shift by one node, over more entries than a GPU has threads. Each thread of this test has its
 * own tape, and the device that packed the matrix is gone. */
void devices_share_a_long_operator(void **state)
{
    enum { NODES = 600001, THREADS = 2 };
    struct bench *bench = *state;
    glc_sparse shift;
    glc_operator *op;
    ASSERT_OK(glc_sparse_reserve(&bench->pool, NODES, NODES, NODES, &shift, &err));
    for (int32_t i = 0; i < NODES; i++) {
        shift.start[i + 1] = i + 1;
        shift.index[i] = (i + 1) % NODES;
        shift.value[i] = 1;
    }
    ASSERT_OK(bench->tape.device->calls->pack_matrix(bench->tape.device, &shift, &op, &err));
    glc_tape_close(&bench->tape);
    const double *in = draw_values(&bench->pool, &bench->random, NODES + THREADS, -1, 1);
    double *out = new_values(&bench->pool, (int64_t)THREADS * NODES);
#pragma omp parallel for num_threads(THREADS)
    for (int64_t k = 0; k < THREADS; k++) {
        glc_tape tape = {0};
        if (glc_tape_open(&tape, &bench->options, 1, NULL) == GLC_OK) {
            const glc_planes moved =
                glc_apply(&tape, op, GLC_TIMES, glc_planes_from(&tape, 1, NODES, in + k));
            glc_planes_read(
                &tape, glc_each(&tape, GLC_AFFINE_FORMULA, GLC_CONSTANTS(1), GLC_BUNDLE(moved)),
                out + k * NODES);
        }
        glc_tape_close(&tape);
    }
    op->calls->release(op);
    for (int64_t k = 0; k < THREADS; k++)
        assert_near(out + k * NODES, in + k + 1, NODES - 1, 1e-7);
}
