/* Goods that share the arcs of a grid. Each good in turn has a column for every arc and one for its
 * direct route, and a balance row (outflow - inflow) for every node. The capacity rows come last.
 */
#include "lp/generate/prototype.h"

static const double direct_cost = 60, amount_spread = 0.5, capacity_spread = 0.2;

typedef struct layout {
    int32_t height, width, goods;
} layout;

typedef struct shipment {
    int32_t source_row, sink_row;
} shipment;

typedef struct network {
    int32_t nodes, arcs, goods;
    shipment *shipments;
} network;

static void draw(const glc_prototype *p, glc_random *random, double *const part[GLC_PARTS])
{
    const network *net = p->context;
    double *lower = part[GLC_ROW_LOWER], *upper = part[GLC_ROW_UPPER];
    for (int32_t good = 0; good < net->goods; good++) {
        shipment s = net->shipments[good];
        double amount = glc_jitter(random, upper[s.source_row], amount_spread);
        lower[s.source_row] = upper[s.source_row] = amount;
        lower[s.sink_row] = upper[s.sink_row] = -amount;
    }
    for (int32_t i = net->goods * net->nodes; i < p->family.a.rows; i++)
        upper[i] = glc_jitter(random, upper[i], capacity_spread);
}

static void add_flow(glc_prototype *p, int32_t col, shipment ends, double cost)
{
    glc_prototype_put(p, ends.source_row, col, 1);
    glc_prototype_put(p, ends.sink_row, col, -1);
    p->part[GLC_COST][col] = cost;
}

static void add_arc(glc_prototype *p, const network *net, int32_t arc, int32_t from, int32_t to)
{
    int32_t row = net->goods * net->nodes + arc;
    double cost = glc_random_uniform(&p->random, 1, 3);
    p->part[GLC_ROW_UPPER][row] = glc_random_uniform(&p->random, 3, 10);
    glc_prototype_vary(p, GLC_ROW_UPPER, row, 1);
    for (int32_t good = 0; good < net->goods; good++) {
        int32_t col = good * (net->arcs + 1) + arc, first = good * net->nodes;
        add_flow(p, col, (shipment){first + from, first + to}, cost);
        glc_prototype_put(p, row, col, 1);
    }
}

static void add_arcs(glc_prototype *p, const network *net, int32_t width)
{
    int32_t arc = 0;
    for (int32_t node = 0; node < net->nodes; node++) {
        if ((node + 1) % width != 0) {
            add_arc(p, net, arc++, node, node + 1);
            add_arc(p, net, arc++, node + 1, node);
        }
        if (node + width < net->nodes) {
            add_arc(p, net, arc++, node, node + width);
            add_arc(p, net, arc++, node + width, node);
        }
    }
}

static shipment add_good(glc_prototype *p, const network *net, int32_t good)
{
    int32_t first = good * net->nodes, source = glc_random_index(&p->random, net->nodes);
    int32_t sink = (source + 1 + glc_random_index(&p->random, net->nodes - 1)) % net->nodes;
    shipment s = {first + source, first + sink};
    double amount = glc_random_uniform(&p->random, 5, 15);
    for (int32_t i = first; i < first + net->nodes; i++)
        p->part[GLC_ROW_LOWER][i] = p->part[GLC_ROW_UPPER][i] = 0;
    glc_prototype_vary_equality(p, s.source_row, amount);
    glc_prototype_vary_equality(p, s.sink_row, -amount);
    add_flow(p, good * (net->arcs + 1) + net->arcs, s, direct_cost);
    return s;
}

static glc_code build(glc_prototype *p, const void *recipe, glc_error *err)
{
    const layout *l = recipe;
    double nodes = (double)l->height * l->width, arcs = 2 * (2 * nodes - l->height - l->width);
    if (l->height < 1 || nodes < 2 || l->goods < 1)
        return GLC_FAIL(err, GLC_BAD_INPUT, "a network needs at least two nodes and one good");
    GLC_PASS(glc_prototype_reserve(p, l->goods * nodes + arcs, l->goods * (arcs + 1),
                                   l->goods * (3 * arcs + 2), err));
    network *net = GLC_NEW(&p->pool, network, 1);
    shipment *shipments = GLC_NEW(&p->pool, shipment, l->goods);
    GLC_PASS(glc_pool_status(&p->pool, err));
    *net = (network){(int32_t)nodes, (int32_t)arcs, l->goods, shipments};
    add_arcs(p, net, l->width);
    for (int32_t good = 0; good < l->goods; good++)
        shipments[good] = add_good(p, net, good);
    p->context = net;
    p->draw = draw;
    return GLC_OK;
}

glc_code glc_generate_multicommodity(int32_t height, int32_t width, int32_t goods,
                                     glc_series series, glc_family **family, glc_error *err)
{
    return glc_prototype_create(build, &(layout){height, width, goods}, series, family, err);
}
