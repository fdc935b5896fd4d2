/* Prices the most profitable plan of a small factory under three stocks of assembly hours. */
#include <stdio.h>

#include <glcnet.h>

int main(void)
{
    const double usage[3][2] = {{1, 0}, {0, 2}, {3, 2}};
    const double profit[2] = {3, 5};
    const double hours[3][3] = {{4, 12, 15}, {4, 12, 18}, {4, 12, 21}};
    const glc_matrix a = {.format = GLC_DENSE, .rows = 3, .cols = 2, .values = usage[0]};
    const glc_batch batch = {.count = 3,
                             .sense = GLC_MAXIMISE,
                             .c = {profit, 0},            /* shared */
                             .row_upper = {hours[0], 3}}; /* a row for each instance */

    glc_error err;
    glc_solver *solver = NULL;
    glc_results *results = NULL;
    glc_code code = glc_solver_create(&a, NULL, &solver, &err);
    if (code == GLC_OK)
        code = glc_solve(solver, &batch, &results, &err);
    if (code != GLC_OK)
        fprintf(stderr, "%s\n", err.message);
    for (int64_t i = 0; code == GLC_OK && i < results->count; i++)
        printf("%s: profit %.2f, and %.2f for one more hour\n", glc_status_name(results->status[i]),
               results->objective[i], results->y[i * results->rows + 2]);

    glc_results_destroy(results);
    glc_solver_destroy(solver);
    return code != GLC_OK;
}
