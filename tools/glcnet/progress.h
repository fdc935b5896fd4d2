/* The progress line, on standard error. A terminal gets one line that is redrawn. A log gets whole
 * lines, ever more rarely. */
#ifndef GLCNET_PROGRESS_H
#define GLCNET_PROGRESS_H

#include <stdbool.h>
#include <stdint.h>

typedef struct progress {
    int64_t total, done;
    int64_t resumed; /* of those done, by earlier runs */
    double start, due;
    bool on_terminal, drawn;
    char remark[48]; /* ends the line */
} progress;

progress progress_start(int64_t total, int64_t resumed);

/* Counts more instances as done, if any. Threads may call it at once. */
void progress_advance(void *meter, int64_t more);

/* Wipes the line off a terminal. */
void progress_end(progress *meter);

#endif
