/* Left-looking: a panel is formed, takes the updates of earlier panels in a fixed order, and is
 * then factored. So the result does not depend on the threads. */
#include "sparse/cholesky.h"

#include <cblas.h>
#include <math.h>
#include <omp.h>
#include <sched.h>
#include <string.h>

#include "base/clones.h"
#include "base/memory.h"

struct glc_panel_room {
    int32_t *row_of; /* by place: the row in the panel at hand */
    int32_t *rows;   /* the same, for the rows of one update */
    double *product, *weighted;
    double mass[GLC_PANEL_WIDTH]; /* the size of the terms in each pivot, which sets its rounding */
    double least[GLC_PANEL_WIDTH]; /* each pivot's sign and least magnitude */
};

/* Each thread of the team that asks for a factor will want its own. */
static glc_code check_room(const glc_analysis *analysis, glc_error *err)
{
    const double bytes = sizeof(double) * (double)analysis->panels[analysis->panel_count].values;
    const int team = omp_get_num_threads();
    GLC_PASS(glc_check_memory(bytes, err, "the factor of the matrix"));
    return glc_check_memory(team * bytes, err, "a factor for each of %d threads", team);
}

glc_code glc_cholesky_init(glc_pool *pool, const glc_analysis *analysis, const glc_sparse *w,
                           int threads, glc_cholesky *cholesky, glc_error *err)
{
    const double work_for_a_thread = 3e5;
    const int64_t nodes = analysis->ordering.nodes, tallest = analysis->tallest;
    const int64_t widest = tallest < GLC_PANEL_WIDTH ? tallest : GLC_PANEL_WIDTH;
    GLC_PASS(check_room(analysis, err));
    threads = (int)fmin(threads, 1 + analysis->factor_work / work_for_a_thread);
    *cholesky = (glc_cholesky){
        .analysis = analysis,
        .values = GLC_NEW(pool, double, analysis->panels[analysis->panel_count].values),
        .pivots = GLC_NEW(pool, double, nodes),
        .threads = threads,
        .rooms = GLC_NEW(pool, struct glc_panel_room, threads),
        .is_done = GLC_NEW(pool, int, analysis->panel_count),
        .scaled = GLC_NEW(pool, double,
                          analysis->is_dense ? (int64_t)w->rows * w->cols : glc_nonzeros(w)),
        .vector = GLC_NEW(pool, double, nodes + tallest)};
    GLC_PASS(glc_pool_status(pool, err));
    for (int t = 0; t < threads; t++)
        cholesky->rooms[t] =
            (struct glc_panel_room){.row_of = GLC_NEW(pool, int32_t, nodes),
                                    .rows = GLC_NEW(pool, int32_t, tallest),
                                    .product = GLC_NEW(pool, double, tallest *widest),
                                    .weighted = GLC_NEW(pool, double, widest *widest)};
    return glc_pool_status(pool, err);
}

/* Forming a panel */

static void scale_row(glc_cholesky *cholesky, const glc_gram *gram, int32_t i)
{
    const glc_analysis *analysis = cholesky->analysis;
    const glc_sparse *w = gram->w;
    for (int64_t k = w->start[i]; k < w->start[i + 1]; k++) {
        int32_t j = w->index[k];
        int64_t at = analysis->is_dense ? (int64_t)i * w->cols + j : analysis->entry_of[k];
        cholesky->scaled[at] = w->value[k] * gram->root_weight[j];
    }
}

static void form_row_node(const glc_cholesky *cholesky, const glc_sparse *w, int32_t i,
                          const int32_t *row_of, double *column)
{
    const glc_analysis *analysis = cholesky->analysis;
    const int32_t *places = analysis->columns.index, own = analysis->place_of[i];
    const double *scaled = cholesky->scaled;
    for (int64_t k = w->start[i]; k < w->start[i + 1]; k++) {
        int32_t j = w->index[k], border = analysis->has_border ? analysis->border_place[j] : -1;
        double value = scaled[analysis->entry_of[k]];
        if (border > own)
            column[row_of[border]] = value;
        else if (border < 0)
            for (int64_t e = analysis->entry_of[k]; e < analysis->columns.start[j + 1]; e++)
                column[row_of[places[e]]] += value * scaled[e];
    }
}

static void form_border_node(const glc_cholesky *cholesky, int32_t j, const int32_t *row_of,
                             double *column)
{
    const glc_sparse *columns = &cholesky->analysis->columns;
    for (int64_t e = columns->start[j]; e < columns->start[j + 1]; e++)
        if (columns->index[e] > cholesky->analysis->border_place[j])
            column[row_of[columns->index[e]]] = cholesky->scaled[e];
}

static void form_dense(const glc_cholesky *cholesky, int32_t cols, const glc_panel *panel,
                       double *block)
{
    const int32_t width = panel->width, height = panel->height;
    const double *own = cholesky->scaled + (int64_t)panel->first * cols;
    cblas_dsyrk(CblasColMajor, CblasLower, CblasTrans, width, cols, 1, own, cols, 0, block, height);
    cblas_dgemm(CblasColMajor, CblasTrans, CblasNoTrans, height - width, width, cols, 1,
                own + (int64_t)width * cols, cols, own, cols, 0, block + width, height);
}

static void form(const glc_cholesky *cholesky, const glc_gram *gram, const glc_panel *panel,
                 struct glc_panel_room *room)
{
    const glc_analysis *analysis = cholesky->analysis;
    const glc_sparse *w = gram->w;
    double *column = cholesky->values + panel->values;
    memset(column, 0, sizeof(double) * (size_t)panel->width * (size_t)panel->height);
    for (int32_t r = 0; r < panel->height; r++)
        room->row_of[panel->rows[r]] = r;
    if (analysis->is_dense)
        form_dense(cholesky, w->cols, panel, column);
    for (int32_t c = 0; c < panel->width; c++, column += panel->height) {
        int32_t node = analysis->ordering.node_at[panel->first + c];
        if (node >= w->rows) {
            form_border_node(cholesky, analysis->ordering.border[node - w->rows], room->row_of,
                             column);
            column[c] = room->least[c] = -1;
        } else {
            if (!analysis->is_dense)
                form_row_node(cholesky, w, node, room->row_of, column);
            room->least[c] = gram->shift[node];
            column[c] += room->least[c];
        }
        room->mass[c] = fabs(column[c]);
    }
}

/* Factoring it */

/* `width` columns of L, from some row down, and their pivots. */
struct strip {
    const double *values, *pivots;
    int32_t height, width, stride;
};

/* to = keep * to - S P T', where T is the top `count` rows of the strip S. Entries above the
 * diagonal may be left wrong. */
static void subtract_product(struct strip s, int32_t count, double *weighted, double keep,
                             double *to, int32_t stride)
{
    for (int32_t k = 0; k < s.width; k++) {
        double pivot = isinf(s.pivots[k]) ? 0 : s.pivots[k];
        for (int32_t c = 0; c < count; c++)
            weighted[k * count + c] = pivot * s.values[(int64_t)k * s.stride + c];
    }
    cblas_dgemm(CblasColMajor, CblasNoTrans, CblasTrans, s.height, count, s.width, -1, s.values,
                s.stride, weighted, count, keep, to, stride);
}

/* The same straight into the panel, where a call to BLAS would cost more than it saves. */
static void scatter_product(struct strip s, int32_t count, const int32_t *rows, double *block,
                            int32_t height)
{
    for (int32_t k = 0; k < s.width; k++, s.values += s.stride)
        for (int32_t c = 0; c < count; c++) {
            if (s.values[c] == 0)
                continue;
            double factor = s.pivots[k] * s.values[c], *column = block + (int64_t)rows[c] * height;
            for (int32_t r = c; r < s.height; r++)
                column[rows[r]] -= factor * s.values[r];
        }
}

/* Without a border no term of a pivot exceeds the first. With one, any may. */
static double mass_of_row(struct strip s, int32_t row)
{
    double mass = 0;
    for (int32_t k = 0; k < s.width; k++) {
        const double entry = s.values[(int64_t)k * s.stride + row];
        mass += fabs(s.pivots[k]) * entry * entry;
    }
    return mass;
}

static void apply_update(const glc_cholesky *cholesky, const glc_update *update,
                         const glc_panel *panel, struct glc_panel_room *room)
{
    const glc_panel *source = &cholesky->analysis->panels[update->source];
    const struct strip s = {cholesky->values + source->values + update->offset,
                            cholesky->pivots + source->first, source->height - update->offset,
                            source->width, source->height};
    double *block = cholesky->values + panel->values;
    int32_t *rows = room->rows, count = update->count;
    for (int32_t r = 0; r < s.height; r++)
        rows[r] = room->row_of[source->rows[update->offset + r]];
    for (int32_t c = 0; cholesky->analysis->has_border && c < count; c++)
        room->mass[rows[c]] += mass_of_row(s, c);
    if ((int64_t)(s.width - 1) * count * s.height < 300) {
        scatter_product(s, count, rows, block, panel->height);
    } else if (rows[s.height - 1] - rows[0] == s.height - 1) {
        subtract_product(s, count, room->weighted, 1,
                         block + (int64_t)rows[0] * panel->height + rows[0], panel->height);
    } else {
        subtract_product(s, count, room->weighted, 0, room->product, s.height);
        for (int32_t c = 0; c < count; c++) {
            double *column = block + (int64_t)rows[c] * panel->height;
            for (int32_t r = c; r < s.height; r++)
                column[rows[r]] += room->product[(int64_t)c * s.height + r];
        }
    }
}

/* Takes columns begin .. c - 1 out of column c. */
GLC_CLONED static void update_column(double *block, int32_t height, int32_t begin, int32_t c,
                                     const double *pivots)
{
    double *column = block + (int64_t)c * height;
    for (int32_t k = begin; k < c; k++) {
        const double *earlier = block + (int64_t)k * height;
        const double factor = earlier[c] == 0 ? 0 : pivots[k] * earlier[c];
#pragma omp simd
        for (int32_t r = c; r < height; r++)
            column[r] -= factor * earlier[r];
    }
}

/* Raises the pivot by `raise`, and keeps it from falling below that and `least`. A wrong sign is
 * rounding, and its size tells how much there is. */
static double settle_pivot(double found, double least, double raise)
{
    const double size = fabs(found + copysign(raise, least)), floor = fabs(least) + raise;
    return copysign(size > floor ? size : floor, least);
}

static void eliminate(const glc_cholesky *cholesky, const glc_gram *gram, const glc_panel *panel,
                      int32_t begin, int32_t end, const struct glc_panel_room *room)
{
    const int32_t height = panel->height;
    double *block = cholesky->values + panel->values, *pivots = cholesky->pivots + panel->first;
    for (int32_t c = begin; c < end; c++) {
        double *column = block + (int64_t)c * height, mass = room->mass[c];
        if (c > begin)
            update_column(block, height, begin, c, pivots);
        if (cholesky->analysis->has_border)
            mass += mass_of_row((struct strip){block, pivots, height, c, height}, c);
        pivots[c] = isinf(mass)
                        ? mass
                        : settle_pivot(column[c], room->least[c], gram->relative_shift * mass);
        glc_scale(column + c + 1, 1 / pivots[c], height - c - 1);
    }
}

static void wait_for(const int *is_done)
{
    while (!__atomic_load_n(is_done, __ATOMIC_ACQUIRE))
        sched_yield();
}

static void factor_panel(glc_cholesky *cholesky, const glc_gram *gram, int32_t p,
                         struct glc_panel_room *room)
{
    enum { BLOCK = 12 };
    const glc_panel *panel = &cholesky->analysis->panels[p];
    const int32_t height = panel->height;
    double *block = cholesky->values + panel->values, *pivots = cholesky->pivots + panel->first;
    form(cholesky, gram, panel, room);
    for (int64_t u = panel->updates; u < panel[1].updates; u++) {
        const glc_update *update = &cholesky->analysis->updates[u];
        wait_for(&cholesky->is_done[update->source]);
        apply_update(cholesky, update, panel, room);
    }
    for (int32_t begin = 0, end; begin < panel->width; begin = end) {
        end = begin + BLOCK < panel->width ? begin + BLOCK : panel->width;
        if (begin > 0)
            subtract_product((struct strip){block + begin, pivots, height - begin, begin, height},
                             end - begin, room->weighted, 1,
                             block + (int64_t)begin * height + begin, height);
        eliminate(cholesky, gram, panel, begin, end, room);
    }
    __atomic_store_n(&cholesky->is_done[p], 1, __ATOMIC_RELEASE);
}

void glc_cholesky_factor(glc_cholesky *cholesky, const glc_gram *gram)
{
    const glc_analysis *analysis = cholesky->analysis;
    memset(cholesky->is_done, 0, sizeof(int) * (size_t)analysis->panel_count);
#pragma omp parallel num_threads(cholesky->threads)
    {
#pragma omp for
        for (int32_t i = 0; i < gram->w->rows; i++)
            scale_row(cholesky, gram, i);
#pragma omp for schedule(monotonic : dynamic)
        for (int32_t t = 0; t < analysis->task_count; t++)
            for (int32_t p = analysis->tasks[t].begin; p < analysis->tasks[t].end; p++)
                factor_panel(cholesky, gram, p, &cholesky->rooms[omp_get_thread_num()]);
    }
}

/* Solving. A panel of several columns works on a packed copy of its rows of x. */

GLC_CLONED static void solve_lower(const glc_cholesky *cholesky, double *x, double *packed)
{
    const glc_panel *panel = cholesky->analysis->panels;
    for (const glc_panel *end = panel + cholesky->analysis->panel_count; panel < end; panel++) {
        const double *column = cholesky->values + panel->values;
        const int32_t *rows = panel->rows, height = panel->height;
        if (panel->width == 1) {
            const double known = x[panel->first];
            for (int32_t r = 1; r < height; r++)
                x[rows[r]] -= column[r] * known;
            continue;
        }
        for (int32_t r = 0; r < height; r++)
            packed[r] = x[rows[r]];
        for (int32_t c = 0; c < panel->width; c++, column += height) {
            const double known = packed[c];
#pragma omp simd
            for (int32_t r = c + 1; r < height; r++)
                packed[r] -= column[r] * known;
        }
        for (int32_t r = 0; r < height; r++)
            x[rows[r]] = packed[r];
    }
}

GLC_CLONED static void solve_upper(const glc_cholesky *cholesky, double *x, double *packed)
{
    const glc_panel *panels = cholesky->analysis->panels;
    for (const glc_panel *panel = panels + cholesky->analysis->panel_count; panel-- > panels;) {
        const double *block = cholesky->values + panel->values;
        const int32_t *rows = panel->rows, height = panel->height;
        if (panel->width == 1) {
            double sum = 0;
            for (int32_t r = 1; r < height; r++)
                sum += block[r] * x[rows[r]];
            x[panel->first] -= sum;
            continue;
        }
        for (int32_t r = 0; r < height; r++)
            packed[r] = x[rows[r]];
        for (int32_t c = panel->width - 1; c >= 0; c--) {
            const double *column = block + (int64_t)c * height;
            double sum = 0;
#pragma omp simd reduction(+ : sum)
            for (int32_t r = c + 1; r < height; r++)
                sum += column[r] * packed[r];
            x[panel->first + c] = packed[c] -= sum;
        }
    }
}

void glc_cholesky_solve(glc_cholesky *cholesky, double *y)
{
    const glc_ordering *ordering = &cholesky->analysis->ordering;
    double *x = cholesky->vector, *packed = x + ordering->nodes;
    for (int32_t place = 0; place < ordering->nodes; place++)
        x[place] = y[ordering->node_at[place]];
    solve_lower(cholesky, x, packed);
    for (int32_t place = 0; place < ordering->nodes; place++)
        x[place] /= cholesky->pivots[place];
    solve_upper(cholesky, x, packed);
    for (int32_t node = 0; node < ordering->nodes; node++)
        y[node] = x[cholesky->analysis->place_of[node]];
}
