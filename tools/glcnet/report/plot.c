#include "plot.h"

#include <inttypes.h>

#include "page.h"

enum { NARROW = 520, WIDE = 1060, HEIGHT = 240, LEFT = 64, RIGHT = 24, TOP = 16, BOTTOM = 42 };

/* A logarithmic histogram ends at these powers of ten, and its end bins hold all beyond. */
enum { FARTHEST_EXPONENT = 17 };

typedef struct axis {
    scale scale;
    extent range; /* as in a histogram */
} axis;

typedef struct plot {
    FILE *page;
    int width;
    axis x, y;
} plot;

/* Counting */

void widen(extent *range, double value)
{
    if (fabs(value) < 1e300)
        *range = (extent){fmin(range->low, value), fmax(range->high, value)};
}

/* Gives room to values that are all but equal. */
static extent opened(extent range)
{
    const double size = fmax(fabs(range.low), fabs(range.high));
    if (is_empty(range))
        return (extent){0, 1};
    if (range.high - range.low > fmax(1e-6 * size, 1e-100))
        return range;
    const double margin = size > 1e-100 ? 0.01 * size : 1;
    return (extent){range.low - margin, range.high + margin};
}

static double exponent_of(double value)
{
    return fmin(fmax(log10(fmax(value, 0)), -FARTHEST_EXPONENT), FARTHEST_EXPONENT);
}

histogram new_histogram(scale kind, extent values)
{
    histogram h = {kind, opened(values), MOST_BINS - 7, {0}};
    if (kind == LOGARITHMIC && !is_empty(values)) {
        h.range = (extent){floor(exponent_of(values.low)), floor(exponent_of(values.high)) + 1};
        const int decades = (int)(h.range.high - h.range.low);
        h.bins = MOST_BINS / decades * decades;
    } else if (kind == WHOLE && !is_empty(values)) {
        const double numbers = fmax(values.high - values.low + 1, 8);
        const double width = ceil(numbers / MOST_BINS);
        h.bins = (int)fmin(ceil(numbers / width), MOST_BINS);
        h.range = (extent){values.low - 0.5, values.low - 0.5 + h.bins * width};
    }
    return h;
}

static double share_of(extent range, double value)
{
    return fmin(fmax((value - range.low) / (range.high - range.low), 0), 1);
}

static int bin_of(extent range, int bins, double value)
{
    return (int)fmin(share_of(range, value) * bins, bins - 1);
}

void add_to_histogram(histogram *h, double value)
{
    if (!isnan(value))
        h->count[bin_of(h->range, h->bins, h->scale == LOGARITHMIC ? exponent_of(value) : value)]++;
}

void init_spans(spans *s, int64_t length)
{
    s->length = length;
    s->count = length < MOST_SPANS ? (int)length : MOST_SPANS;
    for (int k = 0; k < s->count; k++)
        s->span[k] = NO_EXTENT;
}

static extent positions_of(const spans *s)
{
    return (extent){-0.5, (double)s->length - 0.5};
}

void add_to_spans(spans *s, int64_t position, double value)
{
    widen(&s->span[bin_of(positions_of(s), s->count, (double)position)], value);
}

/* Axes */

static double x_of(const plot *p, double value)
{
    return LEFT + (p->width - LEFT - RIGHT) * share_of(p->x.range, value);
}

static double y_of(const plot *p, double value)
{
    return HEIGHT - BOTTOM - (HEIGHT - TOP - BOTTOM) * share_of(p->y.range, value);
}

/* 1, 2 or 5 times a power of ten. */
static double tick_step(axis a)
{
    const double rough = (a.range.high - a.range.low) / 6, unit = pow(10, floor(log10(rough)));
    const double step = unit * (rough > 5 * unit   ? 10
                                : rough > 2 * unit ? 5
                                : rough > unit     ? 2
                                                   : 1);
    return a.scale == LINEAR ? step : fmax(step, 1);
}

static axis rounded_out(axis a)
{
    const double step = tick_step(a);
    a.range = (extent){floor(a.range.low / step) * step, ceil(a.range.high / step) * step};
    return a;
}

static short_text tick_label(axis a, double value)
{
    static const char *const prefixes[] = {"", "k", "M", "G", "T"};
    const double size = fmax(fabs(a.range.low), fabs(a.range.high));
    const int power = size >= 1e4 && size < 1e15 && value != 0 ? (int)(log10(size) / 3) : 0;
    short_text label;
    if (a.scale == LOGARITHMIC)
        snprintf(label.text, sizeof label.text, "%g", pow(10, value));
    else
        snprintf(label.text, sizeof label.text, "%.8g%s", value / pow(1000, power) + 0.0,
                 prefixes[power]);
    return label;
}

static void draw_ticks(const plot *p, const axis *a)
{
    const int most = 12, floor_line = HEIGHT - BOTTOM;
    const double step = tick_step(*a), first = ceil(a->range.low / step - 1e-6);
    for (int k = 0; k < most && (first + k - 1e-6) * step <= a->range.high; k++) {
        const double value = (first + k) * step, x = x_of(p, value), y = y_of(p, value);
        if (a == &p->x)
            fprintf(p->page, "<path class=\"axis\" d=\"M%.1f %dv4\"/><text x=\"%.1f\" y=\"%d\">", x,
                    floor_line, x, floor_line + 18);
        else
            fprintf(p->page,
                    "<path class=\"grid\" d=\"M%d %.1fH%d\"/><text class=\"left\" x=\"%d\" "
                    "y=\"%.1f\">",
                    LEFT, y, p->width - RIGHT, LEFT - 8, y + 4);
        fprintf(p->page, "%s</text>\n", tick_label(*a, value).text);
    }
}

static void begin_plot(const plot *p, const char *title, const char *x_label)
{
    fprintf(p->page,
            "<figure><h3>%s</h3><svg viewBox=\"0 0 %d %d\" role=\"img\" aria-label=\"%s\">\n",
            title, p->width, HEIGHT, title);
    draw_ticks(p, &p->y);
    draw_ticks(p, &p->x);
    fprintf(p->page, "<path class=\"axis\" d=\"M%d %dH%d\"/><text x=\"%d\" y=\"%d\">%s</text>\n",
            LEFT, HEIGHT - BOTTOM, p->width - RIGHT, (LEFT + p->width - RIGHT) / 2, HEIGHT - 5,
            x_label);
}

static void end_plot(const plot *p)
{
    fputs("</svg></figure>\n", p->page);
}

/* Plots */

static double edge_of(extent range, int bins, double k)
{
    return range.low + (range.high - range.low) * k / bins;
}

static void draw_bar(const plot *p, const histogram *h, int k)
{
    const double left = x_of(p, edge_of(h->range, h->bins, k));
    const double width = x_of(p, edge_of(h->range, h->bins, k + 1)) - left;
    const double height = fmax(HEIGHT - BOTTOM - y_of(p, (double)h->count[k]), 2);
    fprintf(p->page,
            "<rect x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\"><title>%" PRId64
            "</title></rect>\n",
            left + 0.5, HEIGHT - BOTTOM - height, width - 1, height, h->count[k]);
}

void draw_histogram(FILE *page, const char *title, const char *quantity, const histogram *h,
                    double tolerance)
{
    extent counts = {0, 1};
    for (int k = 0; k < h->bins; k++)
        widen(&counts, (double)h->count[k]);
    const plot p = {page, NARROW, {h->scale, h->range}, rounded_out((axis){WHOLE, counts})};
    begin_plot(&p, title, quantity);
    fputs("<g class=\"bars\">\n", page);
    for (int k = 0; k < h->bins; k++)
        if (h->count[k] > 0)
            draw_bar(&p, h, k);
    fputs("</g>", page);
    if (!isnan(tolerance)) {
        const double x = x_of(&p, exponent_of(tolerance));
        fprintf(
            page,
            "<path class=\"mark\" d=\"M%.1f %dV%d\"/><text x=\"%.1f\" y=\"%d\">tolerance</text>", x,
            TOP, HEIGHT - BOTTOM, x, TOP - 5);
    }
    end_plot(&p);
}

void draw_spans(FILE *page, const char *title, const char *position, const spans *s)
{
    extent values = NO_EXTENT;
    for (int k = 0; k < s->count; k++) {
        widen(&values, s->span[k].low);
        widen(&values, s->span[k].high);
    }
    const plot p = {
        page, NARROW, {WHOLE, positions_of(s)}, rounded_out((axis){LINEAR, opened(values)})};
    begin_plot(&p, title, position);
    fprintf(page, "<path class=\"spans\" stroke-width=\"%.1f\" d=\"",
            s->count < s->length ? 2 : fmin(8, 3 + 100.0 / s->count));
    for (int k = 0; k < s->count; k++)
        if (!is_empty(s->span[k]))
            fprintf(page, "M%.1f %.1fV%.1f", x_of(&p, edge_of(p.x.range, s->count, k + 0.5)),
                    y_of(&p, s->span[k].low), y_of(&p, s->span[k].high));
    fputs("\"/>", page);
    end_plot(&p);
}

/* Training */

enum { STEP, TRAINING, VALIDATION, HISTORY_COLUMNS };
enum { MOST_POINTS = 500 };

/* Each point is the mean of the measurements in its stretch of steps. */
static void draw_curve(const plot *p, const double *history, int64_t count, int column)
{
    struct {
        double step, loss, count;
    } sum[MOST_POINTS] = {{0}};
    for (const double *row = history; row < history + count * HISTORY_COLUMNS;
         row += HISTORY_COLUMNS) {
        const int k = bin_of(p->x.range, MOST_POINTS, row[STEP]);
        if (isfinite(row[STEP]) && isfinite(row[column])) {
            sum[k].step += row[STEP];
            sum[k].loss += row[column];
            sum[k].count++;
        }
    }
    fprintf(p->page, "<path class=\"curve %s\" d=\"",
            column == TRAINING ? "training" : "validation");
    for (int k = 0, drawn = 0; k < MOST_POINTS; k++) {
        if (sum[k].count == 0)
            continue;
        const double loss = sum[k].loss / sum[k].count;
        fprintf(p->page, drawn++ ? "L%.1f %.1f" : "M%.1f %.1fh0",
                x_of(p, sum[k].step / sum[k].count),
                y_of(p, p->y.scale == LOGARITHMIC ? log10(loss) : loss));
    }
    fputs("\"/>\n", p->page);
}

static void print_legend(FILE *page, const double *history, int64_t count, int column)
{
    const char *name = column == TRAINING ? "training" : "validation";
    while (count > 0 && isnan(history[(count - 1) * HISTORY_COLUMNS + column]))
        count--;
    if (count > 0)
        fprintf(page, "<span class=\"status %s\">%s, last %.4g</span> ", name, name,
                history[(count - 1) * HISTORY_COLUMNS + column]);
}

void draw_training_curves(FILE *page, const double *history, int64_t count)
{
    extent steps = NO_EXTENT, losses = NO_EXTENT;
    for (int64_t k = 0; k < count * HISTORY_COLUMNS; k++)
        widen(k % HISTORY_COLUMNS == STEP ? &steps : &losses, history[k]);
    axis y = {LINEAR, opened(losses)};
    if (losses.low > 0 && losses.high > 20 * losses.low)
        y = (axis){LOGARITHMIC, {log10(losses.low), log10(losses.high)}};
    const plot p = {page, WIDE, {WHOLE, opened(steps)}, rounded_out(y)};
    begin_plot(&p, "Loss", "step");
    draw_curve(&p, history, count, TRAINING);
    draw_curve(&p, history, count, VALIDATION);
    end_plot(&p);
    fputs("<p>", page);
    print_legend(page, history, count, TRAINING);
    print_legend(page, history, count, VALIDATION);
    fputs("</p>\n", page);
}
