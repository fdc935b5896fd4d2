/* The program's commands. */
#ifndef GLCNET_COMMANDS_H
#define GLCNET_COMMANDS_H

#include "dist/ranks.h"

typedef enum exit_status { EXIT_DONE, EXIT_NOT_PROVEN, EXIT_ERROR, EXIT_STOPPED = 75 } exit_status;

/* argv[0] is the command's name. On EXIT_ERROR, main prints `err`. */
exit_status generate_command(int argc, char **argv, glc_error *err);
exit_status check_command(int argc, char **argv, glc_error *err);
exit_status convert_command(int argc, char **argv, glc_error *err);
exit_status info_command(int argc, char **argv, glc_error *err);
exit_status report_command(int argc, char **argv, glc_error *err);

/* The commands that all ranks work on. Others run on rank 0 alone. With EXIT_STOPPED, too, main
 * prints `err`. */
exit_status solve_command(glc_ranks *ranks, int argc, char **argv, glc_error *err);
exit_status train_command(glc_ranks *ranks, int argc, char **argv, glc_error *err);
exit_status predict_command(glc_ranks *ranks, int argc, char **argv, glc_error *err);

#endif
