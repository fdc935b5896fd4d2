#include "unit/allocations/refusals.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <SuiteSparse_config.h>
#include <cmocka.h>
#include <execinfo.h>
#include <jansson.h>
#include <pthread.h>
#include <stdlib.h>

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names */
void *__real_malloc(size_t size), *__wrap_malloc(size_t size);
void *__real_calloc(size_t count, size_t size), *__wrap_calloc(size_t count, size_t size);
void *__real_realloc(void *old, size_t size), *__wrap_realloc(void *old, size_t size);
void __real_free(void *block), __wrap_free(void *block);

/* A place is so many calls, from the wrapper up. */
enum { PLACE_DEPTH = 6, PLACES = 1 << 20, MOST_CHOSEN = 1 << 16, MOST_LIVE = 1 << 14 };

static struct {
    bool is_armed, is_surveying, wants_all;
    int count, victim; /* allocations since `arm`, and the one to refuse */
    int chosen[MOST_CHOSEN], chosen_count;
    bool was_tried[PLACES];
    void *live[MOST_LIVE];
    int live_count;
} state;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static bool is_new_place(void)
{
    void *calls[PLACE_DEPTH];
    uint64_t hash = 0;
    for (int k = backtrace(calls, PLACE_DEPTH) - 1; k >= 0; k--)
        hash = (hash + (uintptr_t)calls[k]) * 0x9e3779b97f4a7c15U;
    bool *was_tried = &state.was_tried[(hash >> 32) % PLACES];
    const bool is_new = !*was_tried;
    *was_tried = true;
    return is_new;
}

static bool refuses(void)
{
    pthread_mutex_lock(&lock);
    if (state.is_armed && state.is_surveying && (state.wants_all || is_new_place()))
        state.chosen[state.chosen_count++] = state.count;
    const bool is_victim = state.is_armed && state.count++ == state.victim;
    pthread_mutex_unlock(&lock);
    return is_victim;
}

/* Either may be NULL. Returns `born`. */
static void *track(void *dead, void *born)
{
    pthread_mutex_lock(&lock);
    for (int k = state.live_count - 1; dead && k >= 0; k--)
        if (state.live[k] == dead) {
            state.live[k] = state.live[--state.live_count];
            break;
        }
    if (state.live_count == MOST_LIVE || state.chosen_count == MOST_CHOSEN)
        abort();
    if (born)
        state.live[state.live_count++] = born;
    pthread_mutex_unlock(&lock);
    return born;
}

void *__wrap_malloc(size_t size)
{
    return refuses() ? NULL : track(NULL, __real_malloc(size));
}

void *__wrap_calloc(size_t count, size_t size)
{
    return refuses() ? NULL : track(NULL, __real_calloc(count, size));
}

void *__wrap_realloc(void *old, size_t size)
{
    if (refuses())
        return NULL;
    track(old, NULL);
    return track(NULL, __real_realloc(old, size));
}

void __wrap_free(void *block)
{
    track(block, NULL);
    __real_free(block);
}

static void take_over_libraries(void)
{
    json_set_alloc_funcs(__wrap_malloc, __wrap_free);
#if SUITESPARSE_MAIN_VERSION >= 7
    SuiteSparse_config_malloc_func_set(__wrap_malloc);
    SuiteSparse_config_calloc_func_set(__wrap_calloc);
    SuiteSparse_config_realloc_func_set(__wrap_realloc);
    SuiteSparse_config_free_func_set(__wrap_free);
#else
    SuiteSparse_config.malloc_func = __wrap_malloc;
    SuiteSparse_config.calloc_func = __wrap_calloc;
    SuiteSparse_config.realloc_func = __wrap_realloc;
    SuiteSparse_config.free_func = __wrap_free;
#endif
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

void arm(void)
{
    state.count = 0;
    state.is_armed = true;
}

bool disarm(void)
{
    state.is_armed = false;
    return state.victim >= 0 && state.count > state.victim;
}

static void run_refusing(trial *run, const void *context, int victim)
{
    const int live_before = state.live_count;
    state.victim = victim;
    state.is_surveying = victim < 0;
    run(context);
    if (state.live_count != live_before)
        fail_msg("refusing allocation %d leaks %d blocks", victim, state.live_count - live_before);
}

void refuse_each_allocation(trial *run, const void *context)
{
    take_over_libraries();
    state.wants_all = getenv("GLC_REFUSE_ALL") != NULL;
    state.chosen_count = 0;
    run_refusing(run, context, -1);
    print_message("refusing %d of %d allocations\n", state.chosen_count, state.count);
    assert_true(state.count > 0);
    for (int k = 0; k < state.chosen_count; k++)
        run_refusing(run, context, state.chosen[k]);
}
