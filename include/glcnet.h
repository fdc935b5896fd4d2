/* glcnet solves batches of linear programs that share one matrix, and proves each answer.
 *
 *     minimise or maximise  c'x + offset
 *     subject to            row_lower <= A x <= row_upper,   col_lower <= x <= col_upper
 *
 * A call that can fail returns a glc_code and, if `err` is not NULL, describes the failure there.
 * Every destroy function accepts NULL. The library never prints or exits. */
#ifndef GLCNET_H
#define GLCNET_H

#include <signal.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define GLC_API __attribute__((visibility("default")))

/* A bound of this magnitude or more is infinite. */
#define GLC_INFINITY 1e20

GLC_API const char *glc_version(void);

/* Errors */

typedef enum glc_code {
    GLC_OK,
    GLC_BAD_INPUT,
    GLC_NO_MEMORY,
    GLC_IO_FAILED,
    GLC_DEVICE_FAILED,
    GLC_NUMERICS_FAILED,
    GLC_STOPPED /* ended early, as it was asked to */
} glc_code;

typedef struct glc_error {
    char message[1024];
} glc_error;

/* Options. Names and values are those of the program's flags: ("tolerance", "1e-4"). */

typedef struct glc_options glc_options;

GLC_API glc_code glc_options_create(glc_options **options, glc_error *err);
GLC_API glc_code glc_options_set(glc_options *options, const char *name, const char *value,
                                 glc_error *err);
GLC_API void glc_options_destroy(glc_options *options);

/* A solver with these options fails soon with GLC_STOPPED while *stop is not 0, and stays usable.
 * A signal handler or any thread may set it. It must outlive the solver. */
typedef volatile sig_atomic_t glc_stop;
GLC_API void glc_options_watch(glc_options *options, const glc_stop *stop);

/* Problems */

typedef enum glc_format { GLC_DENSE, GLC_CSR, GLC_CSC } glc_format;

/* Indices count from 0 and may come in any order. Repeated entries are summed. Without `values` it
 * is only a pattern, and each instance brings its own in a_values. */
typedef struct glc_matrix {
    glc_format format;
    int32_t rows, cols;
    const double *values; /* GLC_DENSE: [rows][cols] */
    const int64_t *start; /* [rows + 1] for GLC_CSR, [cols + 1] for GLC_CSC */
    const int32_t *index;
} glc_matrix;

/* Instance i reads from values + i * stride, so a stride of 0 shares one vector among all. */
typedef struct glc_vector {
    const double *values;
    int64_t stride;
} glc_vector;

typedef enum glc_sense { GLC_MINIMISE, GLC_MAXIMISE } glc_sense;

/* Instances of one family. A vector whose `values` is NULL takes its default. */
typedef struct glc_batch {
    int64_t count;
    glc_sense sense;
    glc_vector c;                    /* [cols], default 0 */
    glc_vector row_lower, row_upper; /* [rows], default -inf and +inf */
    glc_vector col_lower, col_upper; /* [cols], default 0 and +inf */
    glc_vector offset;               /* [1], default 0 */
    glc_vector a_values;         /* for a solver made from a pattern, in the order of its entries */
    glc_vector start_x, start_y; /* [cols] and [rows], as in earlier results; NaN is not known */
} glc_batch;

/* Results */

typedef enum glc_status {
    GLC_OPTIMAL = 1,
    GLC_INFEASIBLE, /* y is a Farkas ray, or 0 where two bounds cross */
    GLC_UNBOUNDED,  /* x is feasible and `ray` improves it for ever */
    GLC_UNPROVEN,   /* x and y are the best point found */
    GLC_INVALID     /* the instance's data hold a NaN or an infinite cost */
} glc_status;

GLC_API const char *glc_status_name(glc_status status);

/* One row for each instance. A value that has no meaning under the status is NaN. */
typedef struct glc_results {
    int64_t count;
    int32_t rows, cols;
    glc_status *status;
    double *x;    /* [count][cols] */
    double *y;    /* [count][rows]; the reduced costs are c - A'y */
    double **ray; /* ray[i] is [cols] where instance i is unbounded, and NULL elsewhere */
    double *objective, *dual_objective, *error;
    int64_t *iterations, *newton_steps, *pivots; /* the work spent, by each method */
} glc_results;

GLC_API void glc_results_destroy(glc_results *results);

/* Solving. A solver keeps its factorisation and what it learns from one batch to the next. It runs
 * one call at a time; separate solvers may run at once. */

typedef struct glc_solver glc_solver;

/* Copies the matrix and the options, which may be NULL for the defaults. */
GLC_API glc_code glc_solver_create(const glc_matrix *a, const glc_options *options,
                                   glc_solver **solver, glc_error *err);

/* Borrows the batch until it returns. An unproven or invalid instance is a result, not an error. */
GLC_API glc_code glc_solve(glc_solver *solver, const glc_batch *batch, glc_results **results,
                           glc_error *err);

/* Settings are the names and values of a command's flags in turn, ending with NULL:
 * {"steps", "500", NULL}. NULL gives the defaults. */

/* Trains the solver's network, or a new one, on instances like those to come. If the batch has
 * starts, they are its labels. glc_solve then begins with the network wherever that pays. */
GLC_API glc_code glc_train(glc_solver *solver, const glc_batch *batch, const char *const *settings,
                           glc_error *err);

/* The network's guesses, after a fixed number of steps. Each is GLC_UNPROVEN, with its measured
 * error, unless the checker passes it. */
GLC_API glc_code glc_predict(glc_solver *solver, const glc_batch *batch,
                             const char *const *settings, glc_results **results, glc_error *err);

/* Writes what the solver has learned, and any network, to a model file. On failure any older file
 * stays whole. */
GLC_API glc_code glc_solver_save(const glc_solver *solver, const char *path, glc_error *err);

/* Replaces what the solver has learned by what a model file holds for its matrix, and its network
 * by the file's. It fails if there is neither, and a failure leaves the solver as it was. A stale
 * model costs only time. */
GLC_API glc_code glc_solver_load(glc_solver *solver, const char *path, glc_error *err);

GLC_API void glc_solver_destroy(glc_solver *solver);

/* Assignments: each of `cols` columns gets its own of `rows` rows, so rows >= cols. */

typedef enum glc_rounding {
    GLC_ROUND_EXACT,   /* an optimal fractional x gives an optimal assignment, even if costs tie */
    GLC_ROUND_NEAREST, /* for any scores: the largest sum */
    GLC_ROUND_GREEDY   /* for any scores: the largest entry left, again and again */
} glc_rounding;

/* Rounds x[count][rows][cols], and fills row_of[count][cols]. */
GLC_API glc_code glc_round_assignments(glc_rounding rule, int64_t count, int32_t rows, int32_t cols,
                                       const double *x, int32_t *row_of, glc_error *err);

/* Files: batch files, and MPS and LP models, whole in memory. */

/* One family. Where its instances have their own values, `a` is only a pattern. */
typedef struct glc_problem {
    const char *name; /* of its group, or of its file less the extensions */
    const char *note; /* what the user should know about how it was read, or "" */
    glc_matrix a;
    glc_batch batch;
    char **row_names, **col_names; /* either may be NULL */
} glc_problem;

typedef struct glc_problems {
    int32_t count;
    glc_problem *problem;
} glc_problems;

/* Each matrix is in GLC_CSR, and every vector but a_values and the starts is filled in. */
GLC_API glc_code glc_problems_read(const char *path, glc_problems **problems, glc_error *err);
GLC_API void glc_problems_destroy(glc_problems *problems);

/* Writes a batch file of one family, without its name, note or starts. On failure any older file
 * stays whole. */
GLC_API glc_code glc_problem_write(const glc_problem *problem, const char *path, glc_error *err);

/* Layers: projections onto  row_lower <= A x <= row_upper,  with gradients. Unlike a solver, a
 * layer may serve several calls at once. */

typedef struct glc_layer glc_layer;

typedef enum glc_layer_kind {
    GLC_EUCLIDEAN, /* the point nearest to y, also within column bounds */
    GLC_ENTROPIC   /* the point nearest to exp(y / temperature), in the KL divergence */
} glc_layer_kind;

/* Copies the matrix. */
GLC_API glc_code glc_layer_create(glc_layer_kind kind, const glc_matrix *a, glc_layer **layer,
                                  glc_error *err);
GLC_API void glc_layer_destroy(glc_layer *layer);

typedef enum glc_type { GLC_FLOAT64, GLC_FLOAT32 } glc_type;

/* As glc_vector, but of the call's type and on its device. The stride counts entries. */
typedef struct glc_tensor {
    void *values;
    int64_t stride;
} glc_tensor;

/* A call's inputs, where a NULL bound is infinite; or their gradients, where NULL is not wanted. */
typedef struct glc_layer_data {
    glc_tensor y;                    /* [cols] */
    glc_tensor row_lower, row_upper; /* [rows] */
    glc_tensor col_lower, col_upper; /* [cols]; GLC_EUCLIDEAN only */
} glc_layer_data;

/* Each member but `count` has its default at 0. */
typedef struct glc_layer_call {
    int64_t count;
    glc_type type;
    double tolerance;   /* default 1e-8 in double, and 1e-5 in float */
    int64_t iterations; /* if set, it takes exactly so many, and gives whatever they reach */
    double temperature; /* default 1 */
    int32_t threads;    /* default all */
    int32_t gpu;        /* 0 for the CPU, or 1 + the CUDA device that holds every array */
    void *stream;       /* that device's cudaStream_t */
} glc_layer_call;

/* What a forward pass keeps for its backward pass. It must not outlive its layer. */
typedef struct glc_layer_trace glc_layer_trace;

/* Fills x[count][cols]. `trace` is NULL if no gradient will be wanted. A sample whose constraints
 * cannot be met to the tolerance is an error that names it. */
GLC_API glc_code glc_layer_forward(glc_layer *layer, const glc_layer_call *call,
                                   const glc_layer_data *inputs, void *x, glc_layer_trace **trace,
                                   glc_error *err);

/* Takes the forward pass's inputs and x again, and the loss's gradient in x as [count][cols].
 * Writes one row of each wanted gradient for each sample, even of a shared input. An equality's
 * gradient goes to one of its two bounds. It may be called more than once. */
GLC_API glc_code glc_layer_backward(const glc_layer_trace *trace, const glc_layer_data *inputs,
                                    const void *x, const void *x_gradient,
                                    const glc_layer_data *gradients, glc_error *err);

GLC_API void glc_layer_trace_destroy(glc_layer_trace *trace);

#ifdef __cplusplus
}
#endif

#endif
