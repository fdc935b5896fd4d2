/* The real kernels, compiled as C and run one thread at a time. */
#include "backend/cuda/kernels.h"
#include "machine.h"

static dim3 blockDim;
static uint3 blockIdx, threadIdx;

/* Turns a device address into one that the host can use. A pointer that is left out of the lists
 * below faults when a kernel follows it. */
#define MAP(pointer) ((pointer) = (pointer) ? contents(device, pointer, 0) : NULL)

static void map_rows(int device, glc_device_rows *rows)
{
    MAP(rows->start);
    MAP(rows->index);
    MAP(rows->value);
}

static void map_glc_period_args(int device, glc_period_args *args)
{
    for (int array = 0; array < GLC_KEPT_ARRAYS; array++)
        MAP(args->state.kept[array]);
    for (int array = 0; array < GLC_DELTA_ARRAYS; array++)
        MAP(args->state.delta[array]);
    MAP(args->orders);
    MAP(args->weights);
    MAP(args->partial);
    MAP(args->sums);
    MAP(args->y);
    map_rows(device, &args->expand);
}

static void map_glc_gather_args(int device, glc_gather_args *args)
{
    REQUIRE(((uintptr_t)args->x | (uintptr_t)args->y | (uintptr_t)args->out) % GLC_PACK_BYTES == 0);
    MAP(args->diagonal);
    MAP(args->x);
    MAP(args->y);
    MAP(args->out);
    map_rows(device, &args->a);
    map_rows(device, &args->b);
}

static void map_layout(int device, glc_layout *layout)
{
    MAP(layout->entry_place);
    MAP(layout->item_place);
}

static void map_glc_combine_args(int device, glc_combine_args *args)
{
    MAP(args->from);
    map_layout(device, &args->from_layout);
    MAP(args->to);
    map_layout(device, &args->to_layout);
}

/* Rows run backwards in about half of the launches, so that a row that needs another's result
 * gives a wrong answer. */
static bool toss(void)
{
    static uint32_t state = 1;
    state = state * 1664525 + 1013904223;
    return state >> 31;
}

static inline __attribute__((always_inline)) void run_grid(void (*thread)(const void *),
                                                           const void *args, dim3 grid, dim3 block)
{
    const bool backwards = toss();
    blockDim = block;
    for (unsigned column = 0; column < grid.y; column++) {
        for (unsigned i = 0; i < grid.x * block.y; i++) {
            const unsigned row = backwards ? grid.x * block.y - 1 - i : i;
            blockIdx = (uint3){row / block.y, column, 0};
            for (threadIdx = (uint3){0, row % block.y, 0}; threadIdx.x < block.x; threadIdx.x++)
                thread(args);
        }
    }
}

/* An array of one, so that the kernel's name is its handle, as in CUDA. */
#define GLC_KERNEL(name, arguments)                                       \
    GLC_INLINE void name##_body(const arguments args);                    \
    GLC_INLINE void name##_thread(const void *args)                       \
    {                                                                     \
        name##_body(*(const arguments *)args);                            \
    }                                                                     \
    static void name##_run(int device, void *args, dim3 grid, dim3 block) \
    {                                                                     \
        map_##arguments(device, args);                                    \
        const arguments copy = *(const arguments *)args;                  \
        run_grid(name##_thread, &copy, grid, block);                      \
    }                                                                     \
    static const kernel name[] = {{sizeof(arguments), name##_run}};       \
    GLC_INLINE void name##_body(const arguments args)

#include "backend/cuda/kernels.cu" // NOLINT(bugprone-suspicious-include)
