#include "dist/ranks.h"

#include <dlfcn.h>
#include <omp.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/plugin_file.h"
#include "base/pool.h"
#include "dist/identity.h"

#define ALONE_HINT "set GLC_MPI=off to run each process on its own"

/* What the launcher says. Open MPI's word comes first: under mpirun in a SLURM job, SLURM's is
 * about the launcher's own daemons. */
struct launch {
    int rank, size; /* the size is 0 where only MPI can tell */
    bool has_mpi;
};

static int first_number(const char *const names[3], int otherwise)
{
    for (int k = 0; k < 3; k++) {
        const char *text = getenv(names[k]);
        if (text)
            return (int)strtol(text, NULL, 10);
    }
    return otherwise;
}

static struct launch read_launch(void)
{
    static const char *const sizes[] = {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"};
    static const char *const ranks[] = {"PMIX_RANK", "PMI_RANK", "SLURM_PROCID"};
    const char *choice = getenv("GLC_MPI");
    if (choice && strcmp(choice, "off") == 0)
        return (struct launch){.size = 1};
    const bool has_mpi = getenv("PMIX_RANK") || getenv("PMI_RANK");
    return (struct launch){first_number(ranks, 0), first_number(sizes, has_mpi ? 0 : 1), has_mpi};
}

static glc_code load_network(const glc_network **network, glc_error *err)
{
    /* Global, because Open MPI's own plug-ins look for its symbols. */
    void *library = glc_open_plugin("libglcnet_mpi.so", RTLD_NOW | RTLD_GLOBAL);
    const glc_network *entry = library ? dlsym(library, "glc_network_entry") : NULL;
    if (!entry)
        return GLC_FAIL(err, GLC_BAD_INPUT,
                        "glcnet was built without MPI, or its MPI library is not at hand (%s)",
                        dlerror());
    if (strcmp(entry->version, glc_version()) != 0)
        return GLC_FAIL(err, GLC_BAD_INPUT, "the MPI plug-in is from glcnet %s, not %s",
                        entry->version, glc_version());
    *network = entry;
    return GLC_OK;
}

/* Launchers often give several ranks of a host the same cores, which they then divide. */
static glc_code share_cores(glc_ranks *ranks, glc_error *err)
{
    struct {
        char host[256];
        cpu_set_t cores;
    } seat = {0};
    glc_peers *peers = &ranks->peers;
    gethostname(seat.host, sizeof seat.host - 1);
    sched_getaffinity(0, sizeof seat.cores, &seat.cores);
    glc_pool pool = {0};
    glc_digest *seats = GLC_NEW(&pool, glc_digest, peers->size);
    GLC_PASS(glc_pool_status(&pool, err));
    glc_digest_add(&seats[peers->rank], &seat, sizeof seat);
    const glc_code st = glc_unite(peers, seats, peers->size * (int64_t)sizeof *seats, err);
    int before = 0, sharers = 1;
    for (int r = 0; r < peers->size; r++)
        if (r != peers->rank && glc_digests_match(seats[r], seats[peers->rank])) {
            before += r < peers->rank;
            sharers++;
        }
    const int share = (ranks->threads + sharers - 1 - before) / sharers;
    if (!getenv("OMP_NUM_THREADS"))
        ranks->threads = share > 1 ? share : 1;
    glc_pool_release(&pool);
    return st;
}

static glc_code start_mpi(glc_ranks *ranks, struct launch launch, glc_error *err)
{
    if (!launch.has_mpi)
        return GLC_FAIL(err, GLC_BAD_INPUT,
                        "they were started without MPI; use srun --mpi=pmix, or " ALONE_HINT);
    GLC_PASS(load_network(&ranks->network, err));
    if (!ranks->network->join(&ranks->peers))
        return GLC_FAIL(err, GLC_BAD_INPUT, "this MPI library does not allow threads");
    if (launch.size == 0 || ranks->peers.size == launch.size)
        return glc_conclude(&ranks->peers, share_cores(ranks, err), err);
    ranks->peers.rank = launch.rank;
    return GLC_FAIL(err, GLC_BAD_INPUT,
                    "the launcher is not that of the MPI that glcnet was built with");
}

glc_code glc_ranks_join(glc_ranks *ranks, glc_error *err)
{
    const struct launch launch = read_launch();
    *ranks = (glc_ranks){.peers.size = 1, .threads = omp_get_max_threads()};
    if (launch.size == 1)
        return GLC_OK;
    ranks->peers.rank = launch.rank;
    const glc_code st = start_mpi(ranks, launch, err);
    if (st != GLC_OK)
        glc_add_context(err, "cannot run as several ranks");
    return st;
}

void glc_ranks_leave(glc_ranks *ranks)
{
    if (ranks->peers.size == 1 && ranks->peers.rank > 0)
        sleep(1); /* out of touch with rank 0, which needs time to say why */
    if (ranks->network)
        ranks->network->leave();
}
