/* Flags and help, both made from tables of settings. */
#ifndef GLCNET_ARGUMENTS_H
#define GLCNET_ARGUMENTS_H

#include <stdbool.h>

#include "io/record.h"

/* What is typed before a command's name: "glcnet ". Each program defines it. */
extern const char command_prefix[];

typedef struct usage {
    const char *command;  /* "solve", "generate dense" */
    const char *operands; /* what follows the command in help: "INPUT..." */
    const char *summary;  /* printed as it is, so break long lines */
    int least, most;      /* how many operands it takes */
} usage;

typedef struct operands {
    int count;
    char **word;
} operands;

/* Resets a list of settings to their defaults and reads argv[1..] into them. Each is the flag
 * --NAME, and one named "output" is also -o. On --help it prints the help and exits. */
glc_code parse_arguments(const usage *use, const glc_settings *settings, int argc, char **argv,
                         operands *found, glc_error *err);

/* Whether --NAME is among the words. Ask before parse_arguments, which overwrites them. */
bool has_flag(int argc, char *const *argv, const char *name);

#endif
