/* Streams and graphs, as lists of tasks. */
#include <string.h>

#include "machine.h"

struct node {
    struct node *next;
    task *run;
    size_t size;
    max_align_t arguments[];
};

struct list {
    struct node *first, *last;
};

struct CUgraph_st {
    struct list nodes;
    int device;
};

struct CUgraphExec_st {
    struct CUgraph_st graph;
};

struct CUstream_st {
    struct list pending;
    int device;
    bool was_queried; /* since it was last given work */
    cudaGraph_t capture;
    cudaStream_t older;
};

static cudaStream_t newest;
static _Thread_local cudaStream_t capturing;

static void append(struct list *list, task *run, const void *arguments, size_t size)
{
    struct node *node = new_object(sizeof *node + size);
    node->run = run;
    node->size = size;
    memcpy(node->arguments, arguments, size);
    *(list->last ? &list->last->next : &list->first) = node;
    list->last = node;
}

static void append_all(struct list *list, const struct list *more)
{
    for (const struct node *node = more->first; node; node = node->next)
        append(list, node->run, node->arguments, node->size);
}

static void clear(struct list *list)
{
    for (struct node *node = list->first, *next; node; node = next) {
        next = node->next;
        delete_object(node);
    }
    *list = (struct list){0};
}

static void finish(cudaStream_t stream)
{
    for (struct node *node = stream->pending.first; node; node = node->next)
        node->run(stream->device, node->arguments);
    clear(&stream->pending);
}

/* There is no default stream: the plug-in must never use it. */
static cudaStream_t *link_to(cudaStream_t stream)
{
    cudaStream_t *live_stream = &newest;
    while (*live_stream && *live_stream != stream)
        live_stream = &(*live_stream)->older;
    REQUIRE(*live_stream);
    return live_stream;
}

int device_of(cudaStream_t stream)
{
    return (*link_to(stream))->device;
}

void finish_device(int device)
{
    for (cudaStream_t stream = newest; stream; stream = stream->older)
        if (stream->device == device)
            finish(stream);
}

bool thread_is_capturing(void)
{
    return capturing;
}

void enqueue(cudaStream_t stream, task *run, const void *arguments, size_t size)
{
    REQUIRE(device_of(stream) == current_device());
    stream->was_queried = false;
    append(stream->capture ? &stream->capture->nodes : &stream->pending, run, arguments, size);
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *pStream, unsigned int flags)
{
    CALL(cudaErrorUnknown);
    REQUIRE(flags == cudaStreamNonBlocking);
    cudaStream_t made = new_object(sizeof *made);
    *made = (struct CUstream_st){.device = current_device(), .older = newest};
    *pStream = newest = made;
    return cudaSuccess;
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream)
{
    CALL_THAT_COMPLETES();
    REQUIRE(!capturing && (!stream || !(*link_to(stream))->capture));
    if (stream) /* a layer's caller may have used the default stream */
        finish(stream);
    return failing ? cudaErrorLaunchFailure : cudaSuccess;
}

/* Work is never done by the first query, and always by the second. */
cudaError_t cudaStreamQuery(cudaStream_t stream)
{
    CALL_THAT_COMPLETES();
    REQUIRE(!(*link_to(stream))->capture);
    if (stream->was_queried)
        finish(stream);
    stream->was_queried = true;
    return failing                 ? cudaErrorLaunchFailure
           : stream->pending.first ? cudaErrorNotReady
                                   : cudaSuccess;
}

cudaError_t cudaStreamDestroy(cudaStream_t stream)
{
    CALL_THAT_COMPLETES();
    cudaStream_t *link = link_to(stream);
    REQUIRE(!stream->capture);
    finish(stream);
    *link = stream->older;
    delete_object(stream);
    return failing ? cudaErrorUnknown : cudaSuccess;
}

/* In the global mode, one engine's capture would forbid the other's waits. */
cudaError_t cudaStreamBeginCapture(cudaStream_t stream, enum cudaStreamCaptureMode mode)
{
    CALL(cudaErrorUnknown);
    REQUIRE(mode == cudaStreamCaptureModeThreadLocal);
    REQUIRE(device_of(stream) == current_device() && !stream->capture && !capturing);
    stream->capture = new_object(sizeof *stream->capture);
    stream->capture->device = stream->device;
    capturing = stream;
    return cudaSuccess;
}

static void delete_graph(cudaGraph_t graph)
{
    REQUIRE(graph);
    clear(&graph->nodes);
    delete_object(graph);
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t *pGraph)
{
    CALL_THAT_COMPLETES();
    REQUIRE(capturing && capturing == stream);
    *pGraph = failing ? NULL : stream->capture;
    if (failing)
        delete_graph(stream->capture);
    stream->capture = NULL;
    capturing = NULL;
    return failing ? cudaErrorStreamCaptureInvalidated : cudaSuccess;
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t *pGraphExec, cudaGraph_t graph,
                                 unsigned long long flags)
{
    CALL(cudaErrorMemoryAllocation);
    REQUIRE(graph && flags == 0);
    cudaGraphExec_t made = *pGraphExec = new_object(sizeof *made);
    made->graph.device = graph->device;
    append_all(&made->graph.nodes, &graph->nodes);
    return cudaSuccess;
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t graphExec, cudaStream_t stream)
{
    CALL(cudaErrorUnknown);
    REQUIRE(graphExec && graphExec->graph.device == current_device());
    REQUIRE(device_of(stream) == current_device() && !stream->capture);
    append_all(&stream->pending, &graphExec->graph.nodes);
    return cudaSuccess;
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph)
{
    CALL_THAT_COMPLETES();
    delete_graph(graph);
    return failing ? cudaErrorUnknown : cudaSuccess;
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t graphExec)
{
    CALL_THAT_COMPLETES();
    delete_graph((cudaGraph_t)graphExec);
    return failing ? cudaErrorUnknown : cudaSuccess;
}
