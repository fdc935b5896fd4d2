/* Plots as inline SVG, of a size that does not grow with their data. */
#ifndef GLCNET_REPORT_PLOT_H
#define GLCNET_REPORT_PLOT_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

typedef struct extent {
    double low, high;
} extent;

#define NO_EXTENT ((extent){INFINITY, -INFINITY})

/* Leaves out NaN, and magnitudes whose differences could overflow. */
void widen(extent *range, double value);

static inline bool is_empty(extent range)
{
    return range.low > range.high;
}

typedef enum scale { LINEAR, WHOLE, LOGARITHMIC } scale;

enum { MOST_BINS = 48, MOST_SPANS = 150 };

typedef struct histogram {
    scale scale;
    extent range; /* of the exponents, if it is logarithmic */
    int bins;
    int64_t count[MOST_BINS];
} histogram;

histogram new_histogram(scale kind, extent values);
void add_to_histogram(histogram *h, double value);

/* The range of a sequence's values in each of some equal stretches. */
typedef struct spans {
    int64_t length;
    int count;
    extent span[MOST_SPANS];
} spans;

void init_spans(spans *s, int64_t length);
void add_to_spans(spans *s, int64_t position, double value);

/* `tolerance` is marked unless it is NaN. */
void draw_histogram(FILE *page, const char *title, const char *quantity, const histogram *h,
                    double tolerance);
void draw_spans(FILE *page, const char *title, const char *position, const spans *s);

/* `history` is [count][3]: the step, the training loss and the validation loss, or NaN. */
void draw_training_curves(FILE *page, const double *history, int64_t count);

#endif
