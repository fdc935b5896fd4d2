/* The progress line, on standard error. A terminal gets one line that is redrawn. A log gets whole
 * lines, ever more rarely. */
#ifndef GLCNET_PROGRESS_H
#define GLCNET_PROGRESS_H

#include <stdbool.h>
#include <stdint.h>

typedef struct progress {
    int64_t total;
    int64_t earlier; /* instances of the families that have ended */
    double start, due;
    bool on_terminal, drawn;
} progress;

progress progress_start(int64_t total);

/* `meter` is a progress, and `done` counts within the family in hand. */
void progress_report(void *meter, int64_t done);

/* Wipes the line off a terminal. */
void progress_end(progress *meter);

#endif
