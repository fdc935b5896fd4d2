/* A family made from one instance in memory, and a rule that redraws some of its entries. */
#ifndef GLC_LP_GENERATE_PROTOTYPE_H
#define GLC_LP_GENERATE_PROTOTYPE_H

#include "base/random.h"
#include "lp/generate/generate.h"

typedef struct glc_prototype glc_prototype;

/* Turns copies of the prototype's parts into an instance. It writes only entries that vary. */
typedef void glc_draw(const glc_prototype *p, glc_random *random, double *const part[GLC_PARTS]);

/* Calls glc_prototype_reserve, and then fills the prototype in. */
typedef glc_code glc_build(glc_prototype *p, const void *recipe, glc_error *err);

struct glc_prototype {
    glc_family family;
    glc_pool pool;
    glc_series series;
    double *part[GLC_PARTS];
    glc_draw *draw; /* may be NULL if nothing varies */
    void *context;  /* for `draw`, from the pool */

    /* Only while it is built: */
    glc_random random; /* for what is drawn once for the family */
    glc_pool scratch;
    bool *varies[GLC_PARTS];
    struct glc_triplet *entries;
    int64_t entry_count;
};

glc_code glc_prototype_create(glc_build *build, const void *recipe, glc_series series,
                              glc_family **family, glc_error *err);

/* Makes room for the matrix, and gives each part its default. The sizes are real numbers so that
 * the products behind them cannot overflow. */
glc_code glc_prototype_reserve(glc_prototype *p, double rows, double cols, double entries,
                               glc_error *err);

/* Adds to an entry of the matrix. */
void glc_prototype_put(glc_prototype *p, int32_t row, int32_t col, double value);

/* Copies the names. Either list may be NULL. */
glc_code glc_prototype_name(glc_prototype *p, char *const *row_names, char *const *col_names,
                            glc_error *err);

void glc_prototype_vary(glc_prototype *p, glc_part part, int32_t first, int32_t count);

/* Makes a row an equality whose right-hand side varies. */
void glc_prototype_vary_equality(glc_prototype *p, int32_t row, double value);

/* `value` times a factor from U(1 - spread, 1 + spread). */
static inline double glc_jitter(glc_random *random, double value, double spread)
{
    return value * glc_random_uniform(random, 1 - spread, 1 + spread);
}

#endif
