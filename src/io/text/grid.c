#include "io/text/grid.h"

#include <string.h>

#include "base/format.h"
#include "io/text/names.h"
#include "io/text/table.h"

typedef struct reader {
    glc_pool *pool;
    glc_names ids;
    glc_list buses, plants, branches;
    int32_t reference; /* -1 until it is read */
} reader;

/* A limit may be infinite. */
static glc_code read_limit(const glc_table_row *row, int c, double *value, glc_error *err)
{
    GLC_PASS(glc_table_number(row, c, value, err));
    *value = glc_bound(*value);
    return GLC_OK;
}

static glc_code refuse(const glc_table_row *row, int c, const char *reason, glc_error *err)
{
    return GLC_FAIL(err, GLC_BAD_INPUT, "%s: '%.*s' %s", row->columns[c], GLC_SHOWN(row->cell[c]),
                    reason);
}

static glc_code read_finite(const glc_table_row *row, int c, double *value, glc_error *err)
{
    GLC_PASS(read_limit(row, c, value, err));
    return isfinite(*value) ? GLC_OK : refuse(row, c, "is not finite", err);
}

static glc_code read_flag(const glc_table_row *row, int c, bool *flag, glc_error *err)
{
    glc_span cell = row->cell[c];
    double value;
    if (glc_table_number(row, c, &value, NULL) != GLC_OK)
        value = glc_span_is(cell, "true") ? 1 : glc_span_is(cell, "false") ? 0 : NAN;
    *flag = value == 1;
    return value == 0 || value == 1 ? GLC_OK : refuse(row, c, "is neither 0 nor 1", err);
}

/* Programs that hold ids as real numbers write 10 as 10.0. */
static glc_span plain_id(glc_span id)
{
    size_t digits = strspn(id.text, "0123456789");
    const char *point = id.text + digits;
    if (digits > 0 && *point == '.' && point[1 + strspn(point + 1, "0")] == '\0')
        id.length = (int)digits;
    return id;
}

static glc_code find_bus(const reader *r, const glc_table_row *row, int c, int32_t *bus,
                         glc_error *err)
{
    *bus = glc_names_find(&r->ids, plain_id(row->cell[c]));
    return *bus >= 0 ? GLC_OK : refuse(row, c, "is not an id in buses.csv", err);
}

static glc_code read_bus(void *context, const glc_table_row *row, glc_error *err)
{
    enum { ID, LOAD, IS_REFERENCE };
    reader *r = context;
    glc_span id = plain_id(row->cell[ID]);
    glc_bus bus = {.id = glc_span_copy(r->pool, id)};
    int32_t number;
    GLC_PASS(glc_names_enter(r->pool, &r->ids, id, &number, err));
    if (number < r->buses.count)
        return refuse(row, ID, "is given twice", err);
    GLC_PASS(read_finite(row, LOAD, &bus.load, err));
    GLC_PASS(read_flag(row, IS_REFERENCE, &bus.is_reference, err));
    if (bus.is_reference && r->reference >= 0)
        return refuse(row, ID, "is a second reference bus, but a grid has one", err);
    if (bus.is_reference)
        r->reference = r->buses.count;
    return GLC_APPEND(r->pool, &r->buses, bus, err);
}

static glc_code read_plant(void *context, const glc_table_row *row, glc_error *err)
{
    enum { BUS, LEAST, MOST, COST };
    reader *r = context;
    glc_plant plant;
    GLC_PASS(find_bus(r, row, BUS, &plant.bus, err));
    GLC_PASS(read_finite(row, LEAST, &plant.least, err));
    GLC_PASS(read_limit(row, MOST, &plant.most, err));
    GLC_PASS(read_finite(row, COST, &plant.cost, err));
    if (plant.most < plant.least)
        return refuse(row, MOST, "is less than pmin_mw", err);
    return GLC_APPEND(r->pool, &r->plants, plant, err);
}

static glc_code read_branch(void *context, const glc_table_row *row, glc_error *err)
{
    enum { FROM, TO, REACTANCE, LIMIT };
    reader *r = context;
    glc_branch branch;
    GLC_PASS(find_bus(r, row, FROM, &branch.from, err));
    GLC_PASS(find_bus(r, row, TO, &branch.to, err));
    GLC_PASS(read_finite(row, REACTANCE, &branch.reactance, err));
    GLC_PASS(read_limit(row, LIMIT, &branch.limit, err));
    if (branch.from == branch.to)
        return refuse(row, TO, "is also where the branch starts", err);
    if (isinf(1 / branch.reactance))
        return refuse(row, REACTANCE, "cannot be divided by: merge the two buses", err);
    /* MATPOWER writes 0 for a branch that has no limit. */
    if (branch.limit <= 0)
        return refuse(row, LIMIT, "is not positive: write inf for no limit", err);
    return GLC_APPEND(r->pool, &r->branches, branch, err);
}

static int32_t find_root(int32_t *parent, int32_t bus)
{
    while (parent[bus] != bus) {
        parent[bus] = parent[parent[bus]];
        bus = parent[bus];
    }
    return bus;
}

/* An island is the sign of lost branches, or of a row that is no bus, such as a total. */
static glc_code check_connected(glc_pool *pool, const glc_grid *grid, int32_t reference,
                                const char *path, glc_error *err)
{
    int32_t *parent = GLC_NEW(pool, int32_t, grid->bus_count);
    GLC_PASS(glc_pool_status(pool, err));
    for (int32_t i = 0; i < grid->bus_count; i++)
        parent[i] = i;
    for (int32_t k = 0; k < grid->branch_count; k++) {
        int32_t root = find_root(parent, grid->branches[k].to);
        parent[find_root(parent, grid->branches[k].from)] = root;
    }
    for (int32_t i = 0; i < grid->bus_count; i++)
        if (find_root(parent, i) != find_root(parent, reference))
            return GLC_FAIL(err, GLC_BAD_INPUT, "%s: no path joins bus '%s' to the reference bus",
                            path, grid->buses[i].id);
    return GLC_OK;
}

enum { BUSES, GENERATORS, BRANCHES };

static const struct {
    const char *name, *columns[5];
    glc_row_visitor *read_row;
} files[GLC_GRID_FILES] = {
    {"buses.csv", {"id", "load_mw", "is_reference"}, read_bus},
    {"generators.csv", {"bus", "pmin_mw", "pmax_mw", "cost_per_mwh"}, read_plant},
    {"branches.csv", {"from", "to", "reactance_pu", "limit_mw"}, read_branch}};

glc_code glc_grid_paths(glc_pool *pool, const char *folder, char *paths[GLC_GRID_FILES],
                        glc_error *err)
{
    for (int f = 0; f < GLC_GRID_FILES; f++)
        paths[f] = glc_format_text(pool, "%s/%s", folder, files[f].name);
    return glc_pool_status(pool, err);
}

glc_code glc_grid_read(glc_pool *pool, const char *folder, glc_grid *grid, glc_error *err)
{
    reader r = {.pool = pool, .reference = -1};
    char *paths[GLC_GRID_FILES];
    GLC_PASS(glc_grid_paths(pool, folder, paths, err));
    for (int f = 0; f < GLC_GRID_FILES; f++) {
        GLC_PASS(glc_table_read(paths[f], files[f].columns, files[f].read_row, &r, err));
        if (f == BUSES && r.reference < 0)
            return GLC_FAIL(err, GLC_BAD_INPUT, "%s: no bus has is_reference 1", paths[f]);
        if (f == GENERATORS && r.plants.count == 0)
            return GLC_FAIL(err, GLC_BAD_INPUT, "%s: there is no generator", paths[f]);
    }
    *grid = (glc_grid){r.buses.count, r.plants.count, r.branches.count,
                       r.buses.items, r.plants.items, r.branches.items};
    return check_connected(pool, grid, r.reference, paths[BRANCHES], err);
}
