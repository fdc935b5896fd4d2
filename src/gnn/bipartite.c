/* The bipartite and extended architectures: graph convolutions between the variables and the rows
 * of W, followed by the projection as a layer. */
#include "gnn/architectures.h"

enum { VARIABLE_INPUTS = 4, ROW_INPUTS = 2 };

/* One half of a round. In the extended form, variables also hear from those that share a row with
 * them, along the entries of W'W. */
struct convolution {
    glc_perceptron sender, neighbour, receiver;
    bool has_neighbours;
};

struct ends {
    glc_perceptron variables, rows;
};

static struct convolution lay_convolution(glc_blueprint *blueprint, int32_t width,
                                          bool has_neighbours)
{
    struct convolution layers = {.has_neighbours = has_neighbours};
    layers.sender = glc_lay_perceptron(blueprint, width, width, width, 1);
    if (has_neighbours)
        layers.neighbour = glc_lay_perceptron(blueprint, width, width, width, 0.3);
    layers.receiver =
        glc_lay_perceptron(blueprint, (2 + has_neighbours) * width, width, width, 1.4);
    return layers;
}

static struct ends lay_encoders(glc_blueprint *blueprint, int32_t width)
{
    const glc_perceptron variables =
        glc_lay_perceptron(blueprint, VARIABLE_INPUTS, width, width, 1);
    return (struct ends){variables, glc_lay_perceptron(blueprint, ROW_INPUTS, width, width, 1)};
}

static struct ends lay_decoders(glc_blueprint *blueprint, int32_t width)
{
    const glc_perceptron variables = glc_lay_perceptron(blueprint, 2 * width, width, 1, 0.1);
    return (struct ends){variables, glc_lay_perceptron(blueprint, width, width, 1, 0.1)};
}

void glc_lay_bipartite(glc_blueprint *blueprint, glc_design design)
{
    const int32_t width = (int32_t)design.width;
    lay_encoders(blueprint, width);
    for (int64_t k = 0; k < design.rounds; k++) {
        lay_convolution(blueprint, width, false);
        lay_convolution(blueprint, width, design.architecture == GLC_EXTENDED);
    }
    lay_decoders(blueprint, width);
}

static glc_planes convolve(glc_tape *tape, const glc_weights *weights, struct convolution layers,
                           const glc_operator *w, glc_action action, glc_planes from, glc_planes to)
{
    const glc_planes sent = glc_run_perceptron(tape, weights, layers.sender, GLC_BUNDLE(from));
    const glc_planes heard = glc_apply(tape, w, action, sent);
    if (!layers.has_neighbours)
        return glc_run_perceptron(tape, weights, layers.receiver, GLC_BUNDLE(heard, to));
    const glc_planes said = glc_run_perceptron(tape, weights, layers.neighbour, GLC_BUNDLE(to));
    const glc_planes overheard =
        glc_apply(tape, w, action, glc_apply(tape, w, glc_adjoint(action), said));
    return glc_run_perceptron(tape, weights, layers.receiver, GLC_BUNDLE(heard, overheard, to));
}

static glc_planes enforce(glc_tape *tape, const glc_lp_group *lp, glc_planes wish)
{
    const glc_planes reflection = glc_apply(tape, lp->w, GLC_REFLECT, wish);
    return glc_map(tape, GLC_ENFORCE_FORMULA, lp->mean,
                   GLC_BUNDLE(wish, reflection, lp->origin, lp->lower, lp->upper))
        .planes;
}

glc_guess glc_run_bipartite(glc_tape *tape, glc_design design, const glc_weights *weights,
                            const glc_lp_group *lp)
{
    const int32_t width = (int32_t)design.width;
    const glc_planes centre = glc_channel(tape, lp->variables, GLC_CENTRE);
    const glc_planes b = glc_channel(tape, lp->rows, GLC_RIGHT_SIDE);
    const glc_mapped inputs = glc_map(tape, GLC_DESCRIBE_FORMULA, lp->mean,
                                      GLC_BUNDLE(lp->c, lp->lower, lp->upper, centre));
    glc_blueprint blueprint = {0};
    const struct ends encoders = lay_encoders(&blueprint, width);
    const glc_planes own =
        glc_run_perceptron(tape, weights, encoders.variables, GLC_BUNDLE(inputs.planes));
    const glc_mark mark = tape->taken;
    glc_planes variables = own;
    glc_planes rows = glc_run_perceptron(tape, weights, encoders.rows,
                                         GLC_BUNDLE(b, glc_apply(tape, lp->w, GLC_TIMES, centre)));
    for (int64_t k = 0; k < design.rounds; k++) {
        struct convolution layers = lay_convolution(&blueprint, width, false);
        rows = convolve(tape, weights, layers, lp->w, GLC_TIMES, variables, rows);
        layers = lay_convolution(&blueprint, width, design.architecture == GLC_EXTENDED);
        variables = convolve(tape, weights, layers, lp->w, GLC_TRANSPOSED, rows, variables);
        glc_tape_keep_only(tape, mark, (glc_planes[]){variables, rows}, 2);
    }
    const struct ends decoders = lay_decoders(&blueprint, width);
    const glc_planes shift =
        glc_run_perceptron(tape, weights, decoders.variables, GLC_BUNDLE(variables, own));
    const glc_planes wish = glc_each(tape, GLC_ADD_FORMULA, lp->mean, GLC_BUNDLE(centre, shift));
    return (glc_guess){enforce(tape, lp, wish),
                       glc_run_perceptron(tape, weights, decoders.rows, GLC_BUNDLE(rows))};
}
