#include "dist/ledger.h"

#include <omp.h>
#include <stdlib.h>
#include <unistd.h>

#include "io/bytes.h"

enum { STEP = 4096, HEAD = sizeof(glc_identity) };

struct glc_unsaved_run {
    glc_range range;
    struct glc_unsaved_run *older;
};

static int marks_of(const glc_ledger *ledger)
{
    return ledger->space->file[GLC_MARKS_FILE];
}

static int64_t step_within(glc_range range)
{
    return range.end - range.first < STEP ? range.end - range.first : STEP;
}

/* Reading */

glc_code glc_ledger_next_run(const glc_ledger *ledger, glc_range *range, bool *is_saved,
                             glc_error *err)
{
    uint8_t marks[STEP];
    for (glc_range rest = *range; rest.first < rest.end; rest.first += STEP) {
        const int64_t count = step_within(rest);
        GLC_PASS(
            glc_io_status(glc_read_at(marks_of(ledger), HEAD + rest.first, count, marks), err));
        if (rest.first == range->first)
            *is_saved = marks[0] == 1;
        for (int64_t k = 0; k < count; k++)
            if ((marks[k] == 1) != *is_saved) {
                range->end = rest.first + k;
                return GLC_OK;
            }
    }
    return GLC_OK;
}

/* It goes by the file's own length, since the marks may be another job's. */
int64_t glc_ledger_saved(const glc_ledger *ledger)
{
    const int64_t count = lseek(marks_of(ledger), 0, SEEK_END) - HEAD;
    int64_t saved = 0;
    bool is_saved = false;
    for (glc_range run = {0, count};
         run.first < count && glc_ledger_next_run(ledger, &run, &is_saved, NULL) == GLC_OK;
         run = (glc_range){run.end, count})
        saved += is_saved ? run.end - run.first : 0;
    return saved;
}

static glc_code start_afresh(const glc_ledger *ledger, const glc_identity *identity, int64_t bytes,
                             glc_error *err)
{
    const int *file = ledger->space->file;
    for (glc_work_file f = 0; f < GLC_FRAME_FILE; f++)
        if (lseek(file[f], 0, SEEK_END) > 0)
            GLC_PASS(glc_io_status(ftruncate(file[f], 0) == 0 && fsync(file[f]) == 0, err));
    GLC_PASS(glc_workspace_reserve(ledger->space, bytes, err));
    return glc_io_status(ftruncate(file[GLC_MARKS_FILE], HEAD + ledger->count) == 0 &&
                             glc_write_at(file[GLC_MARKS_FILE], 0, HEAD, identity),
                         err);
}

glc_code glc_ledger_open(const glc_ledger *ledger, const glc_identity *identity, int64_t bytes,
                         glc_error *err)
{
    const int rows = ledger->space->file[GLC_ROWS_FILE];
    const int64_t length = lseek(rows, 0, SEEK_END); /* 0 if a kill came just after publishing */
    glc_identity saved;
    if (length == 0 || glc_ledger_saved(ledger) == 0)
        return start_afresh(ledger, identity, bytes, err);
    GLC_PASS(glc_io_status(glc_read_at(marks_of(ledger), 0, HEAD, &saved), err));
    const char *difference = glc_identity_difference(&saved, identity);
    if (difference)
        return GLC_FAIL(err, GLC_BAD_INPUT,
                        "%s holds unfinished work from %s; finish that command, or remove the "
                        "folder to start afresh",
                        ledger->space->folder, difference);
    if (length < bytes || lseek(marks_of(ledger), 0, SEEK_END) != HEAD + ledger->count)
        return GLC_FAIL(err, GLC_BAD_INPUT, "%s is damaged; remove it to start afresh",
                        ledger->space->folder);
    GLC_PASS(glc_workspace_reserve(ledger->space, bytes, err));
    /* A kill just before publishing leaves HDF5's signature, which unfinished rows must lack. */
    return glc_io_status(glc_write_at(rows, 0, sizeof(int64_t), &(int64_t){0}), err);
}

/* Writing */

glc_code glc_ledger_note(glc_ledger *ledger, glc_range range, glc_error *err)
{
    bool is_noted = true;
#pragma omp critical(glc_ledger)
    if (ledger->unsaved && ledger->unsaved->range.end == range.first) {
        ledger->unsaved->range.end = range.end;
    } else {
        struct glc_unsaved_run *entry = malloc(sizeof *entry);
        is_noted = entry != NULL;
        if (entry) {
            *entry = (struct glc_unsaved_run){range, ledger->unsaved};
            ledger->unsaved = entry;
        }
    }
    return is_noted ? GLC_OK : GLC_FAIL(err, GLC_NO_MEMORY, "out of memory");
}

static void forget(struct glc_unsaved_run *entry)
{
    for (struct glc_unsaved_run *older; entry; entry = older) {
        older = entry->older;
        free(entry);
    }
}

static bool sync_and_mark(const glc_ledger *ledger, const struct glc_unsaved_run *entry)
{
    const int *file = ledger->space->file;
    uint8_t marks[STEP];
    memset(marks, 1, sizeof marks);
    if (fdatasync(file[GLC_ROWS_FILE]) != 0 || fdatasync(file[GLC_SIDE_FILE]) != 0)
        return false;
    for (; entry; entry = entry->older)
        for (glc_range rest = entry->range; rest.first < rest.end; rest.first += STEP)
            if (!glc_write_at(file[GLC_MARKS_FILE], HEAD + rest.first, step_within(rest), marks))
                return false;
    return fdatasync(file[GLC_MARKS_FILE]) == 0;
}

static void save(glc_ledger *ledger)
{
    struct glc_unsaved_run *entries;
#pragma omp critical(glc_ledger)
    {
        entries = ledger->unsaved;
        ledger->unsaved = NULL;
    }
    if (entries && ledger->failure == GLC_OK)
        ledger->failure = glc_io_status(sync_and_mark(ledger, entries), &ledger->cause);
    forget(entries);
}

static double save_if_due(void *context)
{
    const double between_looks = 0.1, now = omp_get_wtime();
    glc_ledger *ledger = context;
    if (now >= ledger->due || *ledger->stop) {
        ledger->due = now + ledger->period;
        save(ledger);
    }
    if (ledger->failure != GLC_OK)
        *ledger->stop = true;
    return fmin(between_looks, ledger->period);
}

glc_code glc_ledger_start(glc_ledger *ledger, glc_error *err)
{
    ledger->due = omp_get_wtime() + ledger->period;
    return glc_ticker_start(&ledger->ticker, save_if_due, ledger, err);
}

glc_code glc_ledger_rest(glc_ledger *ledger, glc_error *err)
{
    glc_ticker_stop(&ledger->ticker);
    return ledger->failure == GLC_OK ? GLC_OK
                                     : GLC_FAIL(err, ledger->failure, "%s", ledger->cause.message);
}

glc_code glc_ledger_save(glc_ledger *ledger, glc_error *err)
{
    glc_ticker_stop(&ledger->ticker);
    save(ledger);
    return glc_ledger_rest(ledger, err);
}

void glc_ledger_release(glc_ledger *ledger)
{
    glc_ticker_stop(&ledger->ticker);
    forget(ledger->unsaved);
    ledger->unsaved = NULL;
}
