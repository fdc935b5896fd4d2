/* Allocations and copies. One mapping holds an allocation as
 *
 *     [ its device addresses, which fault ][ its contents, flush with the end ][ a guard ] */
#include <string.h>
#include <sys/mman.h>

#include "machine.h"

enum { PAGE = 1 << 16, PINNED = -1, POISON = 0xff /* NaN, or -1 as an index */ };

struct allocation {
    char *mapping, *address, *contents;
    size_t size;
    int device;
    bool untouched; /* poisoning waits for the first use, since workspaces are large and idle */
    struct allocation *older;
};

static struct allocation *newest;

static size_t whole_pages(size_t size)
{
    return (size + PAGE - 1) / PAGE * PAGE;
}

static struct allocation *find(const void *address)
{
    struct allocation *found = newest;
    while (found && (uintptr_t)address - (uintptr_t)found->address > found->size)
        found = found->older;
    return found;
}

static size_t free_bytes(int device)
{
    size_t left = memory_size();
    for (const struct allocation *each = newest; each; each = each->older)
        left -= each->device == device ? each->size : 0;
    return left;
}

bool holds(int device, const void *address, size_t bytes)
{
    const struct allocation *found = find(address);
    return found && found->device == device &&
           (size_t)((const char *)address - found->address) + bytes <= found->size;
}

void *contents(int device, const void *address, size_t bytes)
{
    REQUIRE(holds(device, address, bytes));
    struct allocation *found = find(address);
    if (found->untouched)
        memset(found->contents, POISON, found->size);
    found->untouched = false;
    return found->contents + ((const char *)address - found->address);
}

static void *allocate(int device, size_t size)
{
    REQUIRE(!thread_is_capturing());
    const size_t room = whole_pages(size);
    char *mapping = mmap(NULL, 2 * room + PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    REQUIRE(mapping != MAP_FAILED && mprotect(mapping + room, room, PROT_READ | PROT_WRITE) == 0);
    struct allocation *made = new_object(sizeof *made);
    char *bytes = mapping + 2 * room - size;
    *made = (struct allocation){
        mapping, device == PINNED ? bytes : mapping, bytes, size, device, true, newest};
    newest = made;
    return device == PINNED ? contents(PINNED, made->address, size) : made->address;
}

static void release(void *address, bool pinned)
{
    REQUIRE(!thread_is_capturing());
    struct allocation **link = &newest;
    while (*link && (*link)->address != address)
        link = &(*link)->older;
    struct allocation *allocated = *link;
    REQUIRE(allocated && (allocated->device == PINNED) == pinned);
    finish_device(pinned ? current_device() : allocated->device);
    *link = allocated->older;
    munmap(allocated->mapping, 2 * whole_pages(allocated->size) + PAGE);
    delete_object(allocated);
}

cudaError_t cudaMalloc(void **devPtr, size_t size)
{
    CALL(cudaErrorMemoryAllocation);
    if (size > free_bytes(current_device()))
        return cudaErrorMemoryAllocation;
    *devPtr = allocate(current_device(), size);
    return cudaSuccess;
}

cudaError_t cudaMallocHost(void **ptr, size_t size)
{
    CALL(cudaErrorMemoryAllocation);
    *ptr = allocate(PINNED, size);
    return cudaSuccess;
}

cudaError_t cudaFree(void *devPtr)
{
    CALL_THAT_COMPLETES();
    release(devPtr, false);
    return failing ? cudaErrorUnknown : cudaSuccess;
}

cudaError_t cudaFreeHost(void *ptr)
{
    CALL_THAT_COMPLETES();
    release(ptr, true);
    return failing ? cudaErrorUnknown : cudaSuccess;
}

cudaError_t cudaMemGetInfo(size_t *free, size_t *total)
{
    CALL(cudaErrorUnknown);
    *free = free_bytes(current_device());
    *total = memory_size();
    return cudaSuccess;
}

struct fill {
    void *to;
    int value;
    size_t count;
};

static void run_fill(int device, void *arguments)
{
    const struct fill *fill = arguments;
    struct allocation *target = find(fill->to);
    REQUIRE(holds(device, fill->to, fill->count));
    if (target->untouched && target->size == fill->count && fill->value == 0)
        target->untouched = false; /* fresh pages are zero already */
    else
        memset(contents(device, fill->to, fill->count), fill->value, fill->count);
}

cudaError_t cudaMemsetAsync(void *devPtr, int value, size_t count, cudaStream_t stream)
{
    CALL(cudaErrorUnknown);
    enqueue(stream, run_fill, &(struct fill){devPtr, value, count}, sizeof(struct fill));
    return cudaSuccess;
}

struct copy {
    const void *to, *from;
    size_t to_pitch, from_pitch, width, height;
    enum cudaMemcpyKind kind;
};

static char *end_of_copy(int device, bool on_device, const void *address, size_t bytes)
{
    if (on_device || find(address))
        return contents(on_device ? device : PINNED, address, bytes);
    return (char *)address;
}

static void run_copy(int device, void *arguments)
{
    const struct copy *copy = arguments;
    const size_t written = extent(copy->width, copy->height, copy->to_pitch);
    const size_t read = extent(copy->width, copy->height, copy->from_pitch);
    char *to = end_of_copy(device, copy->kind != cudaMemcpyDeviceToHost, copy->to, written);
    char *from = end_of_copy(device, copy->kind != cudaMemcpyHostToDevice, copy->from, read);
    REQUIRE(to + written <= from || from + read <= to);
    for (size_t row = 0; row < copy->height; row++)
        memcpy(to + row * copy->to_pitch, from + row * copy->from_pitch, copy->width);
}

static cudaError_t queue_copy(cudaStream_t stream, struct copy copy)
{
    REQUIRE(copy.kind == cudaMemcpyHostToDevice || copy.kind == cudaMemcpyDeviceToHost ||
            copy.kind == cudaMemcpyDeviceToDevice);
    REQUIRE(!thread_is_capturing() || (find(copy.to) && find(copy.from)));
    enqueue(stream, run_copy, &copy, sizeof copy);
    return cudaSuccess;
}

cudaError_t cudaMemcpyAsync(void *dst, const void *src, size_t count, enum cudaMemcpyKind kind,
                            cudaStream_t stream)
{
    CALL(cudaErrorUnknown);
    return queue_copy(stream, (struct copy){dst, src, count, count, count, 1, kind});
}

cudaError_t cudaMemcpy2DAsync(void *dst, size_t dpitch, const void *src, size_t spitch,
                              size_t width, size_t height, enum cudaMemcpyKind kind,
                              cudaStream_t stream)
{
    CALL(cudaErrorUnknown);
    REQUIRE(width <= dpitch && dpitch <= INT32_MAX && width <= spitch && spitch <= INT32_MAX);
    return queue_copy(stream, (struct copy){dst, src, dpitch, spitch, width, height, kind});
}
