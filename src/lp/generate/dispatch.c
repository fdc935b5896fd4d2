/* DC optimal power flow, per unit. The columns are outputs, flows and angles, and the rows are
 *
 *     outputs + inflows - outflows = load                  for each bus
 *     flow - (angle[from] - angle[to]) / reactance = 0     for each branch */
#include "base/format.h"
#include "lp/generate/prototype.h"

static const double base_mva = 100;

typedef struct study {
    const glc_grid *grid;
    glc_loading loading;
} study;

static void draw(const glc_prototype *p, glc_random *random, double *const part[GLC_PARTS])
{
    const glc_loading *loading = p->context;
    glc_varying loaded = p->family.varying[GLC_ROW_UPPER];
    double level = glc_random_uniform(random, loading->low, loading->high);
    for (int32_t k = 0; k < loaded.count; k++) {
        int32_t i = loaded.index ? loaded.index[k] : k;
        part[GLC_ROW_LOWER][i] = part[GLC_ROW_UPPER][i] =
            glc_jitter(random, level * part[GLC_ROW_UPPER][i], loading->noise);
    }
}

static void define_column(glc_prototype *p, int32_t col, char *name, double lower, double upper)
{
    p->family.col_names[col] = name;
    p->part[GLC_COL_LOWER][col] = lower;
    p->part[GLC_COL_UPPER][col] = upper;
}

static int32_t angle_column(const glc_grid *grid, int32_t bus)
{
    return grid->plant_count + grid->branch_count + bus;
}

static void add_plant(glc_prototype *p, const glc_grid *grid, int32_t k)
{
    glc_plant plant = grid->plants[k];
    define_column(p, k, glc_format_text(&p->pool, "output_%d", k + 1), plant.least / base_mva,
                  plant.most / base_mva);
    p->part[GLC_COST][k] = plant.cost * base_mva;
    glc_prototype_put(p, plant.bus, k, 1);
}

static void add_branch(glc_prototype *p, const glc_grid *grid, int32_t k)
{
    glc_branch branch = grid->branches[k];
    int32_t row = grid->bus_count + k, col = grid->plant_count + k;
    double limit = branch.limit / base_mva;
    define_column(p, col, glc_format_text(&p->pool, "flow_%d", k + 1), -limit, limit);
    glc_prototype_put(p, branch.from, col, -1);
    glc_prototype_put(p, branch.to, col, 1);

    p->family.row_names[row] = glc_format_text(&p->pool, "branch_%d", k + 1);
    p->part[GLC_ROW_LOWER][row] = p->part[GLC_ROW_UPPER][row] = 0;
    glc_prototype_put(p, row, col, 1);
    glc_prototype_put(p, row, angle_column(grid, branch.from), -1 / branch.reactance);
    glc_prototype_put(p, row, angle_column(grid, branch.to), 1 / branch.reactance);
}

static void add_bus(glc_prototype *p, const study *s, int32_t i)
{
    glc_bus bus = s->grid->buses[i];
    glc_loading l = s->loading;
    double load = bus.load / base_mva;
    define_column(p, angle_column(s->grid, i), glc_format_text(&p->pool, "angle_%s", bus.id),
                  bus.is_reference ? 0 : -INFINITY, bus.is_reference ? 0 : INFINITY);
    p->family.row_names[i] = glc_format_text(&p->pool, "balance_%s", bus.id);
    if (load * l.high == 0 || (l.low == l.high && l.noise == 0))
        p->part[GLC_ROW_LOWER][i] = p->part[GLC_ROW_UPPER][i] = load * l.high;
    else
        glc_prototype_vary_equality(p, i, load);
}

static glc_code build(glc_prototype *p, const void *recipe, glc_error *err)
{
    const study *s = recipe;
    const glc_grid *grid = s->grid;
    if (!(0 <= s->loading.low && s->loading.low <= s->loading.high && isfinite(s->loading.high)))
        return GLC_FAIL(err, GLC_BAD_INPUT, "the load range %g:%g must have 0 <= LOW <= HIGH < inf",
                        s->loading.low, s->loading.high);
    double buses = grid->bus_count, plants = grid->plant_count, branches = grid->branch_count;
    GLC_PASS(glc_prototype_reserve(p, buses + branches, plants + branches + buses,
                                   plants + 5 * branches, err));
    p->family.row_names = GLC_NEW(&p->pool, char *, p->family.a.rows);
    p->family.col_names = GLC_NEW(&p->pool, char *, p->family.a.cols);
    p->context = GLC_NEW(&p->pool, glc_loading, 1);
    GLC_PASS(glc_pool_status(&p->pool, err));
    *(glc_loading *)p->context = s->loading;
    p->draw = draw;
    for (int32_t k = 0; k < grid->plant_count; k++)
        add_plant(p, grid, k);
    for (int32_t k = 0; k < grid->branch_count; k++)
        add_branch(p, grid, k);
    for (int32_t i = 0; i < grid->bus_count; i++)
        add_bus(p, s, i);
    return glc_pool_status(&p->pool, err);
}

glc_code glc_generate_dispatch(const glc_grid *grid, glc_loading loading, glc_series series,
                               glc_family **family, glc_error *err)
{
    return glc_prototype_create(build, &(study){grid, loading}, series, family, err);
}
