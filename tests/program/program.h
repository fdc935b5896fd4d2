/* Running the program within a test's own process. */
#ifndef GLC_TESTS_PROGRAM_H
#define GLC_TESTS_PROGRAM_H

#include <stddef.h>

/* Takes the words that follow `glcnet`, and gives the exit status. Aborts if the run leaves
 * anything of an HDF5 file open. */
int run_glcnet(const char *words);

/* These abort if they fail. */
void write_file(const char *path, const void *bytes, size_t size);
void remove_folder(const char *path);
void make_empty_folder(const char *path);

#endif
