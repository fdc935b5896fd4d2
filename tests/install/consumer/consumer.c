/* consumer FILE DEVICE: prints the objective of each instance of the file's first family. */
#include <stdio.h>

#include <glcnet.h>

int main(int argc, char **argv)
{
    glc_error err = {"usage: consumer FILE DEVICE"};
    glc_problems *read = NULL;
    glc_options *options = NULL;
    glc_solver *solver = NULL;
    glc_results *results = NULL;
    const int failed = argc != 3 || glc_problems_read(argv[1], &read, &err) ||
                       glc_options_create(&options, &err) ||
                       glc_options_set(options, "device", argv[2], &err) ||
                       glc_solver_create(&read->problem->a, options, &solver, &err) ||
                       glc_solve(solver, &read->problem->batch, &results, &err);
    if (failed)
        fprintf(stderr, "%s\n", err.message);
    for (int64_t i = 0; !failed && i < results->count; i++)
        printf("%s %.3f\n", glc_status_name(results->status[i]), results->objective[i]);
    glc_results_destroy(results);
    glc_solver_destroy(solver);
    glc_options_destroy(options);
    glc_problems_destroy(read);
    return failed;
}
