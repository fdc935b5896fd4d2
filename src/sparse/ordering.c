#include "sparse/ordering.h"

#include <cholmod.h>
#include <math.h>

#include "base/memory.h"

struct job {
    const glc_sparse *w, *columns;
    cholmod_common common;
    int32_t *marks; /* [rows] */
};

/* An order in which the columns longer than `longest` form the border. */
struct candidate {
    int64_t longest;
    cholmod_factor *factor;
    double flops;
};

static int32_t count_longer(const glc_sparse *columns, int64_t length)
{
    int32_t count = 0;
    for (int32_t j = 0; j < columns->rows; j++)
        count += glc_row_length(columns, j) > length;
    return count;
}

/* The earlier rows that share a column with row i, outside the border. `found` may be NULL. */
static int64_t list_neighbours(struct job *job, int64_t longest, int32_t i, int64_t *found)
{
    const glc_sparse *w = job->w, *columns = job->columns;
    int64_t count = 0;
    job->marks[i] = i;
    for (int64_t k = w->start[i]; k < w->start[i + 1] && count < i; k++) {
        if (glc_row_length(columns, w->index[k]) > longest)
            continue;
        for (const int32_t *row = columns->index + columns->start[w->index[k]]; *row < i; row++) {
            if (job->marks[*row] == i)
                continue;
            job->marks[*row] = i;
            if (found)
                found[count] = *row;
            count++;
        }
    }
    return count;
}

/* The upper triangle, less its diagonal. NULL if memory runs out. */
static cholmod_sparse *bordered_pattern(struct job *job, int64_t longest)
{
    const glc_sparse *columns = job->columns;
    const size_t nodes = (size_t)job->w->rows + (size_t)count_longer(columns, longest);
    int64_t count = 0;
    for (int32_t i = 0; i < job->w->rows; i++)
        count += list_neighbours(job, longest, i, NULL);
    for (int32_t j = 0; j < columns->rows; j++)
        count += glc_row_length(columns, j) > longest ? glc_row_length(columns, j) : 0;
    cholmod_sparse *pattern = cholmod_l_allocate_sparse(nodes, nodes, (size_t)count, false, true, 1,
                                                        CHOLMOD_PATTERN, &job->common);
    if (!pattern)
        return NULL;
    int64_t *start = pattern->p, *index = pattern->i;
    for (int32_t i = 0; i < job->w->rows; i++, start++)
        start[1] = start[0] + list_neighbours(job, longest, i, index + start[0]);
    for (int32_t j = 0; j < columns->rows; j++) {
        if (glc_row_length(columns, j) <= longest)
            continue;
        for (int64_t k = 0; k < glc_row_length(columns, j); k++)
            index[start[0] + k] = columns->index[columns->start[j] + k];
        start[1] = start[0] + glc_row_length(columns, j);
        start++;
    }
    return pattern;
}

static glc_code failure(const struct job *job, glc_error *err)
{
    int status = job->common.status;
    if (status == CHOLMOD_OUT_OF_MEMORY || status == CHOLMOD_TOO_LARGE)
        return GLC_FAIL(err, GLC_NO_MEMORY, "out of memory: the factor of W W' does not fit");
    return GLC_FAIL(err, GLC_NUMERICS_FAILED, "CHOLMOD failed with status %d", status);
}

/* Keeps the better of this method's order and the one that the candidate has. */
static void try_method(struct job *job, cholmod_sparse *pattern, int method,
                       struct candidate *candidate)
{
    job->common.method[0].ordering = method;
    cholmod_factor *factor = cholmod_l_analyze(pattern, &job->common);
    if (factor && job->common.fl < candidate->flops) {
        cholmod_l_free_factor(&candidate->factor, &job->common);
        *candidate = (struct candidate){candidate->longest, factor, job->common.fl};
    } else if (factor) {
        cholmod_l_free_factor(&factor, &job->common);
    }
}

/* Whether some tens of factorisations would take longer than seeking another order does. */
static bool is_dear(const struct candidate *candidate, double entries, double nodes)
{
    const double flops_per_entry = 2000;
    return candidate->flops > flops_per_entry * (entries + 10 * nodes);
}

/* Of those that are no longer than `limit`. */
static double longest_column(const glc_sparse *columns, int64_t limit)
{
    double longest = 0;
    for (int32_t j = 0; j < columns->rows; j++)
        if (glc_row_length(columns, j) <= limit)
            longest = fmax(longest, (double)glc_row_length(columns, j));
    return longest;
}

/* Nested dissection takes long, and seldom saves more than this share of the last factor. */
static bool could_be_made_to_fit(const struct job *job)
{
    const double saving = 0.75;
    return glc_fits_in_memory((1 - saving) * sizeof(double) * job->common.lnz);
}

static glc_code analyse(struct job *job, struct candidate *candidate, glc_error *err)
{
    const double clique = longest_column(job->columns, candidate->longest);
    GLC_PASS(glc_check_memory(sizeof(double) * clique * clique / 2, err,
                              "the factor of a matrix with a column of %.0f entries", clique));
    cholmod_sparse *pattern = bordered_pattern(job, candidate->longest);
    if (pattern)
        try_method(job, pattern, CHOLMOD_AMD, candidate);
    if (pattern && candidate->factor && could_be_made_to_fit(job) &&
        is_dear(candidate, (double)pattern->nzmax, (double)pattern->nrow)) {
#pragma omp critical(glc_metis) /* METIS has one random state for all threads */
        try_method(job, pattern, CHOLMOD_NESDIS, candidate);
    }
    glc_code st = candidate->factor ? GLC_OK : failure(job, err);
    cholmod_l_free_sparse(&pattern, &job->common);
    return st;
}

static bool are_few(const glc_sparse *columns, int64_t length)
{
    return count_longer(columns, length) <= columns->cols / 2;
}

/* The length above which columns are few, and far longer than is usual. */
static int64_t usual_length(const glc_sparse *columns)
{
    int64_t length = 32;
    while (!are_few(columns, length) || count_longer(columns, length / 4) > columns->rows / 2)
        length *= 2;
    return length;
}

/* A border costs accuracy, so it must save most of the work. */
static bool saves_enough(const struct candidate *bordered, double flops)
{
    const double saving = 3, trifle = 1e6;
    return bordered->factor && flops > saving * bordered->flops + trifle;
}

static glc_code choose(struct job *job, struct candidate *whole, struct candidate *bordered,
                       struct candidate **chosen, glc_error *err)
{
    const double longest = longest_column(job->columns, whole->longest);
    *chosen = bordered;
    if (longest > (double)bordered->longest)
        GLC_PASS(analyse(job, bordered, err));
    if (saves_enough(bordered, pow(longest, 3) / 3))
        return GLC_OK;
    GLC_PASS(analyse(job, whole, err));
    *chosen = saves_enough(bordered, whole->flops) ? bordered : whole;
    return GLC_OK;
}

/* A tall matrix has few columns beside its slacks. With all of those in the border, the factor
 * fills in among them and not among the rows. */
static glc_code try_tall(struct job *job, struct candidate *tall, struct candidate **chosen,
                         glc_error *err)
{
    const glc_sparse *columns = job->columns;
    if (!are_few(columns, tall->longest) ||
        count_longer(columns, tall->longest) == count_longer(columns, (*chosen)->longest) ||
        !is_dear(*chosen, (double)glc_nonzeros(columns), columns->cols))
        return GLC_OK;
    GLC_PASS(analyse(job, tall, err));
    *chosen = saves_enough(tall, (*chosen)->flops) ? tall : *chosen;
    return GLC_OK;
}

static glc_code reserve(glc_pool *pool, int32_t nodes, int32_t supernodes, int64_t entries,
                        glc_ordering *ordering, glc_error *err)
{
    *ordering =
        (glc_ordering){.nodes = nodes,
                       .node_at = GLC_NEW(pool, int32_t, nodes),
                       .border = GLC_NEW(pool, int32_t, nodes),
                       .supernodes = supernodes,
                       .first = GLC_NEW(pool, int32_t, supernodes + 1),
                       .pattern = {supernodes, nodes, GLC_NEW(pool, int64_t, supernodes + 1),
                                   GLC_NEW(pool, int32_t, entries), NULL}};
    return glc_pool_status(pool, err);
}

static glc_code copy(glc_pool *pool, const glc_sparse *columns, const struct candidate *chosen,
                     glc_ordering *ordering, glc_error *err)
{
    const cholmod_factor *factor = chosen->factor;
    const int64_t *order = factor->Perm, *first = factor->super, *start = factor->pi;
    const int64_t *index = factor->s, entries = start[factor->nsuper];
    GLC_PASS(reserve(pool, (int32_t)factor->n, (int32_t)factor->nsuper, entries, ordering, err));
    ordering->flops = chosen->flops;
    for (int32_t place = 0; place < ordering->nodes; place++)
        ordering->node_at[place] = (int32_t)order[place];
    for (int32_t j = 0, k = 0; j < columns->rows; j++)
        if (glc_row_length(columns, j) > chosen->longest)
            ordering->border[k++] = j;
    for (int32_t s = 0; s <= ordering->supernodes; s++) {
        ordering->first[s] = (int32_t)first[s];
        ordering->pattern.start[s] = start[s];
    }
    for (int64_t k = 0; k < entries; k++)
        ordering->pattern.index[k] = (int32_t)index[k];
    return GLC_OK;
}

/* A build can take the header from one installation and the library from another. */
static glc_code check_version(glc_error *err)
{
    int loaded[3];
    cholmod_l_version(loaded);
    if (loaded[0] == CHOLMOD_MAIN_VERSION)
        return GLC_OK;
    return GLC_FAIL(err, GLC_NUMERICS_FAILED,
                    "glcnet was compiled for CHOLMOD %d but linked with CHOLMOD %d; build it "
                    "afresh, with CMAKE_PREFIX_PATH set to one installation",
                    CHOLMOD_MAIN_VERSION, loaded[0]);
}

static void start_cholmod(cholmod_common *common)
{
    cholmod_l_start(common);
    common->print = 0;
    common->nmethods = 1;
    common->supernodal = CHOLMOD_SUPERNODAL;
    /* Fewer stored zeros than by default, since each factor serves many solves. */
    common->nrelax[0] = 0;
    common->zrelax[0] = 0.2;
}

glc_code glc_order_sparse(glc_pool *pool, const glc_sparse *w, const glc_sparse *columns,
                          bool may_border, glc_ordering *ordering, glc_error *err)
{
    GLC_PASS(check_version(err));
    glc_code st = GLC_OK;
    glc_pool scratch = {0};
    struct job job = {.w = w, .columns = columns, .marks = GLC_NEW(&scratch, int32_t, w->rows)};
    struct candidate whole = {.longest = w->rows, .flops = INFINITY}, bordered = whole, *chosen;
    struct candidate tall = {.longest = 2, .flops = INFINITY};
    if (may_border)
        bordered.longest = usual_length(columns);
    start_cholmod(&job.common);
    GLC_TRY(glc_pool_status(&scratch, err));
    GLC_TRY(choose(&job, &whole, &bordered, &chosen, err));
    if (may_border)
        GLC_TRY(try_tall(&job, &tall, &chosen, err));
    GLC_TRY(copy(pool, columns, chosen, ordering, err));
done:
    cholmod_l_free_factor(&whole.factor, &job.common);
    cholmod_l_free_factor(&bordered.factor, &job.common);
    cholmod_l_free_factor(&tall.factor, &job.common);
    cholmod_l_finish(&job.common);
    glc_pool_release(&scratch);
    return st;
}

glc_code glc_order_dense(glc_pool *pool, int32_t rows, glc_ordering *ordering, glc_error *err)
{
    GLC_PASS(reserve(pool, rows, 1, rows, ordering, err));
    for (int32_t i = 0; i < rows; i++)
        ordering->node_at[i] = ordering->pattern.index[i] = i;
    ordering->pattern.start[1] = ordering->first[1] = rows;
    ordering->flops = pow(rows, 3) / 3;
    return GLC_OK;
}
