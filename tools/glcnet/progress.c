#include "progress.h"

#include <inttypes.h>
#include <math.h>
#include <omp.h>
#include <stdio.h>
#include <unistd.h>

static const double redraw_seconds = 0.2, first_log_seconds = 1, longest_log_gap = 60;

progress progress_start(int64_t total, int64_t resumed)
{
    const bool on_terminal = isatty(STDERR_FILENO);
    const double now = omp_get_wtime();
    return (progress){.total = total,
                      .done = resumed,
                      .resumed = resumed,
                      .start = now,
                      .due = now + (on_terminal ? redraw_seconds : first_log_seconds),
                      .on_terminal = on_terminal};
}

struct duration {
    char text[32];
};

static struct duration spell(double seconds)
{
    struct duration spelt;
    if (seconds < 100)
        snprintf(spelt.text, sizeof spelt.text, "%.0f s", ceil(seconds));
    else if (seconds < 6000)
        snprintf(spelt.text, sizeof spelt.text, "%.0f min", seconds / 60);
    else
        snprintf(spelt.text, sizeof spelt.text, "%.1f h", seconds / 3600);
    return spelt;
}

static void draw_if_due(progress *p)
{
    const double now = omp_get_wtime(), elapsed = now - p->start;
    if (now < p->due)
        return;
    p->due = now + (p->on_terminal ? redraw_seconds : fmin(elapsed, longest_log_gap));
    p->drawn = p->on_terminal;
    const int64_t done = p->done;
    const double rate = (double)(done - p->resumed) / elapsed;
    char pace[96];
    /* At first the rate is mostly that of setting up. */
    if (rate > 0 && (elapsed > 10 || (double)(done - p->resumed) > 0.01 * (double)p->total))
        snprintf(pace, sizeof pace, ", %.*f per second, %s left", rate < 10 ? 2 : 0, rate,
                 spell((double)(p->total - done) / rate).text);
    else
        snprintf(pace, sizeof pace, " after %s", spell(floor(elapsed)).text);
    fprintf(stderr, "%s%" PRId64 " of %" PRId64 " done%s%s%s", p->on_terminal ? "\r" : "", done,
            p->total, pace, p->remark, p->on_terminal ? "\033[K" : "\n");
}

void progress_advance(void *meter, int64_t more)
{
#pragma omp critical(progress)
    {
        ((progress *)meter)->done += more;
        draw_if_due(meter);
    }
}

void progress_end(progress *meter)
{
    if (meter->drawn)
        fputs("\r\033[K", stderr);
    meter->drawn = false;
}
