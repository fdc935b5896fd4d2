#include "classifier.h"

#include <math.h>

#include "gnn/readouts/each_set.h"

enum { WIDTH = 16, DEPTH = 3, HIDDEN = 32, QUANTILES = 8, KEPT = 3 };

/* How many channels each is given. */
static const int32_t projections[READOUTS] = {
    [NONE] = 4, [SORTED] = 4, [KERNEL_SUMS] = KERNEL_CHANNELS, [ROOTS] = 4, [POLYNOMIAL] = 2};

glc_code size_summary(readout kind, const graphs *all, int32_t *size, glc_error *err)
{
    const int32_t d = projections[kind];
    const int32_t sizes[READOUTS] = {[NONE] = d * all->largest,
                                     [SORTED] = d * QUANTILES,
                                     [KERNEL_SUMS] = CENTRES,
                                     [ROOTS] = d * (d - 1) * KEPT};
    *size = sizes[kind];
    return kind == POLYNOMIAL ? glc_count_coefficients(all->largest, d, size, err) : GLC_OK;
}

static void lay_classifier(glc_blueprint *blueprint, void *network)
{
    classifier *c = network;
    c->gcn = glc_lay_gcn(blueprint, c->all->channels, WIDTH, DEPTH, 1);
    c->projection = glc_lay_linear(blueprint, WIDTH, projections[c->kind], 0.5);
    c->head = glc_lay_perceptron(blueprint, 1 + c->summary_size, HIDDEN, c->all->classes, 0.3);
}

glc_code open_classifier(classifier *c, readout kind, const graphs *all, glc_random random,
                         glc_error *err)
{
    *c = (classifier){.kind = kind, .all = all};
    for (int k = 0; k < CENTRES * KERNEL_CHANNELS; k++)
        c->centres[k] = 0.5 * glc_random_normal(&random);
    GLC_PASS(size_summary(kind, all, &c->summary_size, err));
    return open_learner(&c->student, lay_classifier, c, random, err);
}

/* No readout: the nodes in the file's order, and zeros after them. */

static void list_nodes(const glc_points *set, double *out)
{
    for (int64_t k = 0; k < set->channels * set->count; k++)
        out[k % set->count * set->channels + k / set->count] = set->x[k];
}

static void list_nodes_back(const glc_points *set, const double *out_gradient, double *gradient)
{
    for (int64_t k = 0; k < set->channels * set->count; k++)
        gradient[k] = out_gradient[k % set->count * set->channels + k / set->count];
}

static glc_code summarise(classifier *c, const graphs *batch, const glc_operator *links,
                          glc_planes *summary, glc_error *err)
{
    glc_tape *tape = &c->student.tape;
    const glc_weights *weights = &c->student.weights;
    const glc_sets sets = {batch->count, batch->start};
    glc_planes y = glc_planes_from(tape, batch->channels, batch->links.rows, batch->features);
    y = glc_run_gcn(tape, weights, &c->gcn, links, y);
    y = glc_each(tape, GLC_RELU_FORMULA, GLC_CONSTANTS(0), GLC_BUNDLE(y));
    y = glc_run_linear(tape, weights, c->projection, GLC_BUNDLE(y));
    if (c->kind == SORTED) {
        *summary = glc_read_sorted(tape, sets, y, QUANTILES);
    } else if (c->kind == KERNEL_SUMS) {
        *summary = glc_read_kernel_sums(tape, sets, y, c->centres, CENTRES);
    } else if (c->kind == ROOTS) {
        *summary = glc_read_roots(tape, sets, y, KEPT);
    } else if (c->kind == POLYNOMIAL) { /* whose coefficients differ vastly in size */
        GLC_PASS(glc_read_polynomial(tape, sets, y, batch->largest, &y, err));
        *summary = glc_each(tape, GLC_SIGMOID_FORMULA, GLC_CONSTANTS(0), GLC_BUNDLE(y));
    } else {
        *summary = glc_read_each_set(
            tape, sets, y, (glc_readout){list_nodes, list_nodes_back, .outputs = c->summary_size});
    }
    return GLC_OK;
}

/* The perceptron also sees the logarithm of each graph's size, over the mean size. */
static glc_code find_logits(classifier *c, const graphs *batch, glc_operator **links,
                            glc_planes *logits, glc_error *err)
{
    glc_tape *tape = &c->student.tape;
    double *sizes = GLC_NEW(&tape->notes, double, batch->count);
    GLC_PASS(glc_tape_wait(tape, err));
    for (int32_t k = 0; k < batch->count; k++)
        sizes[k] = log((double)(batch->start[k + 1] - batch->start[k]) * c->all->count /
                       c->all->links.rows);
    glc_planes inputs[2] = {glc_planes_from(tape, 1, batch->count, sizes)};
    if (c->kind != SIZE_ALONE) {
        GLC_PASS(tape->device->calls->pack_matrix(tape->device, &batch->links, links, err));
        GLC_PASS(summarise(c, batch, *links, &inputs[1], err));
    }
    *logits = glc_run_perceptron(tape, &c->student.weights, c->head,
                                 (glc_bundle){inputs, c->kind == SIZE_ALONE ? 1 : 2});
    return GLC_OK;
}

/* Each class has its own yes-or-no logit. Both arrays are [classes][graphs]. */
static void judge(const graphs *batch, const double *logits, double *truth, score *total)
{
    const int64_t count = batch->count;
    for (int64_t k = 0; k < count; k++) {
        int64_t chosen = 0;
        truth[batch->class_of[k] * count + k] = 1;
        for (int64_t label = 0; label < batch->classes; label++) {
            const double logit = logits[label * count + k];
            chosen = logit > logits[chosen * count + k] ? label : chosen;
            total->loss += fmax(logit, 0) - logit * truth[label * count + k];
            total->loss += log1p(exp(-fabs(logit)));
        }
        total->right += chosen == batch->class_of[k];
    }
}

glc_code classify(classifier *c, const int32_t *which, int32_t count, double rate, score *total,
                  glc_error *err)
{
    glc_code st = GLC_OK;
    glc_tape *tape = &c->student.tape;
    glc_operator *links = NULL;
    glc_planes logits;
    graphs batch;
    glc_tape_begin(tape, rate > 0);
    double *values = GLC_NEW(&tape->notes, double, (int64_t)count * c->all->classes);
    double *truth = GLC_NEW(&tape->notes, double, (int64_t)count * c->all->classes);
    GLC_TRY(pick_graphs(&tape->notes, c->all, which, count, &batch, err));
    GLC_TRY(find_logits(c, &batch, &links, &logits, err));
    glc_planes_read(tape, logits, values);
    judge(&batch, values, truth, total);
    st = rate > 0 ? learn_labels(&c->student, logits, truth, rate, err) : glc_tape_wait(tape, err);
done:
    if (links)
        links->calls->release(links);
    return st;
}
