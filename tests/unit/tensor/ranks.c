/* Sums over two processes, which meet through a pair of sockets in place of MPI. */
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include "unit/plugins.h"
#include "unit/tensor/suite.h"

enum { VALUES = 6, LANES = 16 };

static int line, own_rank;

/* It fails if the other process has died. */
static void exchange(const void *own, void *other, size_t size)
{
    if (send(line, own, size, MSG_NOSIGNAL) != (ssize_t)size ||
        recv(line, other, size, MSG_WAITALL) != (ssize_t)size)
        abort();
}

static void combine(void *items, int64_t count, size_t size, glc_merge *merge)
{
    double other[VALUES];
    exchange(items, other, size * (size_t)count);
    for (size_t at = 0; at < size * (size_t)count; at += size)
        merge((char *)items + at, (char *)other + at);
}

static void broadcast(void *bytes, int64_t size, int root)
{
    glc_error ignored;
    exchange(bytes, root == own_rank ? &ignored : bytes, (size_t)size);
}

struct outcome {
    glc_code code;
    glc_error cause;
    double values[VALUES];
    standin_tally tally;
};

static glc_code sum_twice(glc_tape *tape, const glc_operator *op, glc_peers *peers, double *values,
                          glc_error *err)
{
    glc_device *device = tape->device;
    double given[LANES];
    for (int k = 0; k < LANES; k++)
        given[k] = k + 100 * own_rank;
    const glc_planes same = glc_apply(tape, op, GLC_TIMES, glc_planes_from(tape, 1, 1, given));
    GLC_PASS(glc_tape_wait(tape, err));
    GLC_PASS(device->calls->sum_over(device, peers, same.values, VALUES, err));
    GLC_PASS(device->calls->sum_over(device, peers, same.values, VALUES - 1, err));
    device->calls->read(device, same.values, values, VALUES);
    return glc_tape_wait(tape, err);
}

static struct outcome act_as_rank(const glc_options *options)
{
    const glc_sparse one = {1, 1, (int64_t[]){0, 1}, (int32_t[]){0}, (double[]){1}};
    glc_peers peers = {own_rank, 2, .combine = combine, .broadcast = broadcast};
    struct outcome o = {0};
    glc_tape tape = {0};
    glc_operator *op = NULL;
    glc_code st = GLC_OK;
    GLC_TRY(glc_tape_open(&tape, options, LANES, &o.cause));
    GLC_TRY(tape.device->calls->pack_matrix(tape.device, &one, &op, &o.cause));
    st = sum_twice(&tape, op, &peers, o.values, &o.cause);
done:
    o.code = glc_conclude(&peers, st, &o.cause);
    if (op)
        op->calls->release(op);
    glc_tape_close(&tape);
    return o;
}

static void assert_sound(const struct outcome *o)
{
    assert_int_equal(o->tally.objects, 0);
    for (int k = 0; o->code == GLC_OK && k < VALUES; k++)
        assert_true(o->values[k] == (2 * k + 100) * (k < VALUES - 1 ? 2 : 1));
}

/* This process is `rank`, and its calls of the stand-in from `first` to `last` fail. */
static struct outcome run_pair(struct bench *bench, int rank, long first, long last)
{
    const bool on_standin = bench->options.device == GLC_DEVICE_CUDA;
    int ends[2], status;
    glc_tape_close(&bench->tape);
    assert_int_equal(socketpair(AF_UNIX, SOCK_STREAM, 0, ends), 0);
    const pid_t child = fork();
    assert_true(child >= 0);
    line = ends[child == 0];
    close(ends[child != 0]);
    own_rank = child ? rank : 1 - rank;
    setenv("OMPI_COMM_WORLD_LOCAL_RANK", own_rank ? "1" : "0", 1);
    if (on_standin)
        take_tally();
    if (child)
        fail_calls(first, last);
    struct outcome own = act_as_rank(&bench->options), other;
    fail_calls(0, 0);
    own.tally = on_standin ? take_tally() : own.tally;
    exchange(&own, &other, sizeof own);
    if (!child)
        _exit(0);
    close(line);
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(own.code, other.code);
    assert_string_equal(own.cause.message, other.cause.message);
    assert_sound(&own);
    assert_sound(&other);
    return own;
}

static void skip_without_nccl(const struct bench *bench)
{
    if (bench->options.device == GLC_DEVICE_CUDA &&
        !dlsym(dlopen(getenv("GLC_CUDA_PLUGIN"), RTLD_NOW), "ncclAllReduce"))
        skip();
}

void two_ranks_sum_their_values(void **state)
{
    skip_without_nccl(*state);
    assert_string_equal(run_pair(*state, 1, 0, 0).cause.message, "");
}

void ranks_are_told_what_is_missing(void **state)
{
    skip_without_nccl(*state);
    setenv("GLC_NCCL_LIBRARY", "/no/such/libnccl.so", 1);
    const struct outcome absent = run_pair(*state, 1, 0, 0);
    unsetenv("GLC_NCCL_LIBRARY");
    setenv("GLC_STANDIN_DEVICES", "1", 1);
    const struct outcome shared = run_pair(*state, 1, 0, 0);
    setenv("GLC_STANDIN_DEVICES", "2", 1);
    assert_non_null(strstr(shared.cause.message, "ranks 0 and 1 share a GPU"));
    assert_non_null(strstr(absent.cause.message, "needs NCCL, which did not load: /no/such/"));
}

/* Each call fails once alone, and once with all that follow it, as after a fault on a device. */
void each_failed_call_stops_both_ranks(void **state)
{
    skip_without_nccl(*state);
    for (int rank = 0; rank < 2; rank++) {
        const long calls = run_pair(*state, rank, 0, 0).tally.calls;
        long errors = 0;
        for (long call = 1; call <= calls; call++) {
            errors += run_pair(*state, rank, call, call).code != GLC_OK;
            run_pair(*state, rank, call, 2 * calls);
        }
        assert_true(errors > calls / 2); /* the others are part of cleaning up */
    }
}
