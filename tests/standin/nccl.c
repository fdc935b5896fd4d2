/* NCCL, between processes that share a block of memory, which the unique id names. Where NCCL would
 * hang, it aborts after a while. */
#include <fcntl.h>
#pragma GCC visibility push(default)
#include <nccl.h>
#pragma GCC visibility pop
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#include "machine.h"

enum { MOST_RANKS = 8, MOST_BYTES = 1 << 22, PATIENCE_SECONDS = 20 };

struct member {
    atomic_long meetings;
    atomic_long ending; /* 1 once it has begun to abort */
    int device, ranks;
    size_t count;
    ncclDataType_t type;
    double values[MOST_BYTES / sizeof(double)];
};

struct ncclComm {
    struct member *members;
    int rank, ranks;
};

static void wait_for(const atomic_long *counter, long value)
{
    const time_t deadline = time(NULL) + PATIENCE_SECONDS;
    while (*counter < value) {
        if (time(NULL) > deadline)
            rule_broken("a collective call of NCCL", "every rank to make it");
        nanosleep(&(struct timespec){0, 20000}, NULL);
    }
}

static void meet(const struct ncclComm *comm)
{
    const long number = ++comm->members[comm->rank].meetings;
    for (int rank = 0; rank < comm->ranks; rank++)
        wait_for(&comm->members[rank].meetings, number);
}

static void leave(struct ncclComm *comm)
{
    munmap(comm->members, MOST_RANKS * sizeof *comm->members);
    delete_object(comm);
}

const char *ncclGetErrorString(ncclResult_t result)
{
    return cudaGetErrorString(result == ncclSuccess ? cudaSuccess : cudaErrorUnknown);
}

ncclResult_t ncclGetUniqueId(ncclUniqueId *uniqueId)
{
    CALL(ncclSystemError);
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    snprintf(uniqueId->internal, sizeof uniqueId->internal, "/glcnet-standin-%d-%ld.%ld", getpid(),
             (long)now.tv_sec, now.tv_nsec);
    return ncclSuccess;
}

static struct member *map_members(const char *name)
{
    const size_t bytes = MOST_RANKS * sizeof(struct member);
    const int file = shm_open(name, O_RDWR | O_CREAT, 0600);
    REQUIRE(file >= 0 && ftruncate(file, (off_t)bytes) == 0);
    void *members = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    REQUIRE(members != MAP_FAILED && close(file) == 0);
    return members;
}

ncclResult_t ncclCommInitRank(ncclComm_t *comm, int nranks, ncclUniqueId commId, int rank)
{
    CALL_THAT_COMPLETES();
    REQUIRE(rank >= 0 && rank < nranks && nranks <= MOST_RANKS && commId.internal[0] == '/');
    struct ncclComm *made = new_object(sizeof *made);
    *made = (struct ncclComm){map_members(commId.internal), rank, nranks};
    struct member *own = &made->members[rank];
    REQUIRE(own->meetings == 0);
    own->device = current_device();
    own->ranks = nranks;
    meet(made);
    shm_unlink(commId.internal);
    for (int other = 0; other < nranks; other++)
        REQUIRE(made->members[other].ranks == nranks &&
                (other == rank || made->members[other].device != own->device));
    if (failing) {
        own->ending = 1;
        leave(made);
        return ncclSystemError;
    }
    *comm = made;
    return ncclSuccess;
}

struct sum {
    const struct ncclComm *comm;
    const void *from;
    void *to;
    size_t count;
    ncclDataType_t type;
};

static size_t bytes_of(const struct sum *sum)
{
    return sum->count * (sum->type == ncclFloat ? sizeof(float) : sizeof(double));
}

static void run_sum(int device, void *arguments)
{
    const struct sum *sum = arguments;
    struct member *members = sum->comm->members, *own = &members[sum->comm->rank];
    if (own->ending)
        return;
    own->count = sum->count;
    own->type = sum->type;
    memcpy(own->values, contents(device, sum->from, bytes_of(sum)), bytes_of(sum));
    meet(sum->comm);
    void *to = memset(contents(device, sum->to, bytes_of(sum)), 0, bytes_of(sum));
    for (const struct member *each = members; each < members + sum->comm->ranks; each++) {
        REQUIRE(each->count == sum->count && each->type == sum->type);
        for (size_t k = 0; k < sum->count; k++)
            if (sum->type == ncclFloat)
                ((float *)to)[k] += ((const float *)each->values)[k];
            else
                ((double *)to)[k] += each->values[k];
    }
    meet(sum->comm);
}

ncclResult_t ncclAllReduce(const void *sendbuff, void *recvbuff, size_t count,
                           ncclDataType_t datatype, ncclRedOp_t op, ncclComm_t comm,
                           cudaStream_t stream)
{
    CALL(ncclUnhandledCudaError);
    const struct sum sum = {comm, sendbuff, recvbuff, count, datatype};
    REQUIRE(comm->members[comm->rank].device == device_of(stream));
    REQUIRE(op == ncclSum && (datatype == ncclFloat || datatype == ncclDouble) &&
            bytes_of(&sum) <= MOST_BYTES); /* all that is modelled */
    enqueue(stream, run_sum, &sum, sizeof sum);
    return ncclSuccess;
}

ncclResult_t ncclCommGetAsyncError(ncclComm_t comm, ncclResult_t *asyncError)
{
    CALL_THAT_COMPLETES();
    REQUIRE(comm);
    *asyncError = failing ? ncclRemoteError : ncclSuccess;
    return ncclSuccess;
}

ncclResult_t ncclCommAbort(ncclComm_t comm)
{
    CALL_THAT_COMPLETES();
    comm->members[comm->rank].ending = 1;
    finish_device(comm->members[comm->rank].device);
    for (int rank = 0; rank < comm->ranks; rank++)
        wait_for(&comm->members[rank].ending, 1);
    leave(comm);
    return failing ? ncclInternalError : ncclSuccess;
}
