/* A fault gives an error or the right frames: never a wrong frame, a hang or a leak.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <pthread.h>
#include <unistd.h>

#include "libavfilter/buffersink.h"
#include "libavfilter/buffersrc.h"
#include "libavutil/avstring.h"
#include "libavutil/hwcontext.h"
#include "libavutil/mem.h"
#include "faults.h"
#include "harness.h"

#define MAX_INPUTS   40
#define HANG_SECONDS 300

typedef struct Job {
    const char *filters;
    const char *reference; ///< if that is not the same with the originals
    int width, height, nb_inputs;
    AVBufferRef *device;
    /** It calls FFmpeg's code for deinterlacers. Without memory, that drops side data in silence,
     * and gives AVERROR(EINVAL) if it has no room for captions. */
    int deinterlaces;

    AVFrame *inputs[MAX_INPUTS];
    Graph want;
} Job;

/** When a fault came, in a job that did not fail. */
typedef struct Timing {
    int struck_before_last_input;
    int struck_before_last_output;
} Timing;

/* The driver's calls whose failure need not fail the job. */
/** An allocation is tried again once the idle buffers are freed. */
#define ALLOCATING_CALLS                                                                           \
    "CreateBuffer,AllocateMemory,BindBufferMemory,MapMemory,EnqueueMapBuffer,"                     \
    "EnqueueMigrateMemObjects,Finish"
/** These only read a program's binary, for the cache. */
#define CACHING_CALLS "GetPipelineCacheData,GetProgramInfo"
/** A program that cannot be built from its cache entry is built again from its source. */
#define BUILDING_CALLS                                                                             \
    "CreateShaderModule,CreatePipelineCache,CreateComputePipelines,CreateProgramWithBinary,"       \
    "BuildProgram,CreateKernel,GetKernelWorkGroupInfo"

static atomic_int errors_logged, captions_failed;
static Timing timing; ///< of the last job

static void count_errors(void *object, int level, const char *format, va_list arguments)
{
    errors_logged += level <= AV_LOG_ERROR;
    captions_failed |= strstr(format, "CC FIFO") != NULL;
    if (faults.kind == FAULT_NONE && level <= AV_LOG_ERROR)
        av_log_default_callback(object, level, format, arguments);
}

static void prepare(Job *job)
{
    for (int i = 0; i < job->nb_inputs; i++) {
        const AVFrameSideData *side_data;

        job->inputs[i]      = make_frame(AV_PIX_FMT_YUV420P, job->width, job->height, NOISE, i);
        job->inputs[i]->pts = i;
        if (job->deinterlaces)
            continue;
        side_data = av_frame_new_side_data(job->inputs[i], AV_FRAME_DATA_SEI_UNREGISTERED, 16);
        CHECK(side_data);
        memset(side_data->data, i, side_data->size);
    }
    use_plain_c(1);
    CHECK(graph_open(&job->want, job->reference ? job->reference : with_originals(job->filters),
                     job->inputs[0]) >= 0);
    for (int i = 0; i <= job->nb_inputs; i++)
        CHECK(graph_push(&job->want, i < job->nb_inputs ? job->inputs[i] : NULL) >= 0);
    use_plain_c(0);
}

static void free_job(Job *job)
{
    for (int i = 0; i < job->nb_inputs; i++)
        av_frame_free(&job->inputs[i]);
    graph_close(&job->want);
    av_buffer_unref(&job->device);
}

static void check_frame(const Job *job, const AVFrame *frame, int index)
{
    allocations_exempt = 1;
    CHECK(index < job->want.sinks->nb_frames);
    CHECK_SAME(compare_pixels(frame, job->want.sinks->frames[index], 0));
    CHECK_SAME(compare_properties(frame, job->want.sinks->frames[index]));
    allocations_exempt = 0;
}

static int pump(const Job *job, AVFilterGraph *graph, AVFrame *frame)
{
    AVFilterContext *source = avfilter_graph_get_filter(graph, "buffer@in");
    AVFilterContext *sink   = avfilter_graph_get_filter(graph, "buffersink@out");
    int count               = 0;

    for (int i = 0; i <= job->nb_inputs; i++) {
        const AVFrame *input = i < job->nb_inputs ? job->inputs[i] : NULL;
        int ret;

        if (input)
            timing.struck_before_last_input = faults.struck;
        ret = av_buffersrc_write_frame(source, input);
        while (ret >= 0) {
            ret = av_buffersink_get_frame(sink, frame);
            if (ret < 0)
                break;
            timing.struck_before_last_output = faults.struck;
            check_frame(job, frame, count++);
            av_frame_unref(frame);
        }
        if (ret == AVERROR_EOF) {
            CHECK(count == job->want.sinks->nb_frames);
            return 0;
        }
        if (ret != AVERROR(EAGAIN))
            return ret;
    }
    CHECK(!"the stream has an end");
}

/** Faults begin once the graph is parsed, which is FFmpeg's business. */
static int run(const Job *job, enum Fault kind, int countdown)
{
    AVFilterGraph *graph = avfilter_graph_alloc();
    AVFrame *frame       = av_frame_alloc();
    AVFilterGraphSegment *segment;
    AVFilterInOut *loose[2];
    char text[1024];
    int ret;

    snprintf(
        text, sizeof(text),
        "buffer@in=video_size=%dx%d:pix_fmt=yuv420p:time_base=1/25:frame_rate=25,%s,buffersink@out",
        job->width, job->height, job->filters);
    CHECK(graph && frame);
    graph->nb_threads = 1;
    CHECK(avfilter_graph_segment_parse(graph, text, 0, &segment) >= 0);
    CHECK(avfilter_graph_segment_create_filters(segment, 0) >= 0);
    for (unsigned i = 0; job->device && i < graph->nb_filters; i++) {
        graph->filters[i]->hw_device_ctx = av_buffer_ref(job->device);
        CHECK(graph->filters[i]->hw_device_ctx);
    }
    CHECK(avfilter_graph_segment_apply(segment, 0, &loose[0], &loose[1]) >= 0);
    avfilter_graph_segment_free(&segment);
    avfilter_graph_gpu_allow_holding(graph);

    alarm(HANG_SECONDS);
    timing           = (Timing){ 0 };
    errors_logged    = 0;
    captions_failed  = 0;
    faults.struck    = 0;
    faults.countdown = countdown;
    faults.kind      = kind;
    ret              = avfilter_graph_config(graph, NULL);
    if (ret >= 0)
        ret = pump(job, graph, frame);
    avfilter_graph_free(&graph);
    av_frame_free(&frame);
    faults.kind = FAULT_NONE;
    return ret;
}

static void check_nothing_is_left(int allocations, const char *when, int countdown)
{
    if (faults.allocations != allocations || faults.objects || faults.bytes[0] || faults.bytes[1]) {
        fprintf(stderr,
                "%d allocations and %d of the driver's objects are left after %s, call %d\n",
                faults.allocations - allocations, faults.objects, when, countdown);
        CHECK(0);
    }
}

/** @return NULL if the job may succeed after its fault, else why it had to fail */
static const char *judge_success(enum Fault kind)
{
    const char *cache   = getenv("AVGPU_CACHE_DIR");
    const int has_cache = !cache || *cache;

    /* All frames were out already, so the fault came while the device was being closed. */
    if (!timing.struck_before_last_output)
        return NULL;
    /* A wait may succeed on a lost device. If the work was complete, nothing later need tell. */
    if (kind == FAULT_LOSS)
        return strcmp(faults.victim, "WaitSemaphores") ? "frames came from a lost device" : NULL;
    if (kind == FAULT_FULL && timing.struck_before_last_input)
        return "a frame was filtered without memory";
    if (errors_logged)
        return "an error was logged, but the job succeeded";
    if (kind != FAULT_CALL || av_match_name(faults.victim, ALLOCATING_CALLS "," CACHING_CALLS))
        return NULL;
    if (has_cache && av_match_name(faults.victim, BUILDING_CALLS))
        return NULL;
    return "the call's failure was ignored";
}

/** @return NULL if the job has failed in the right way, else what is wrong */
static const char *judge_failure(const Job *job, enum Fault kind, int error)
{
    if (job->deinterlaces && captions_failed && error == AVERROR(EINVAL))
        return NULL;
    /* By FFmpeg's custom, AVERROR(ENOMEM) needs no message. */
    if (kind == FAULT_HOST || kind == FAULT_FULL)
        return error == AVERROR(ENOMEM) ? NULL : "the error does not name the lack of memory";
    if (kind == FAULT_CALL && av_match_name(faults.victim, CACHING_CALLS))
        return "only the cache needs that call";
    return errors_logged ? NULL : "no message explains the error";
}

/**
 * Let each call fail in turn, until the job ends before that call.
 *
 * @param kept whether the context stays open between the jobs, unless it fails
 */
static void sweep(Job *job, enum Fault kind, int kept)
{
    int allocations, count = 0, failures = 0, wrong = 0;

    prepare(job);
    CHECK(run(job, FAULT_NONE, 0) >= 0); /* which makes what lasts as long as the process */
    allocations = faults.allocations;
    av_gpu_keep_shared(kept);
    if (kept)
        CHECK(run(job, FAULT_NONE, 0) >= 0);
    for (;; count++) {
        const int ret = run(job, kind, count);
        const char *problem;

        if (!kept && !job->device)
            check_nothing_is_left(allocations, faults.victim, count);
        if (!faults.struck) {
            CHECK(ret >= 0 && !errors_logged);
            break;
        }
        problem = ret < 0 ? judge_failure(job, kind, ret) : judge_success(kind);
        if (problem)
            fprintf(stderr, "Call %d, %s (%s): %s\n", count, faults.victim, av_err2str(ret),
                    problem);
        wrong += problem != NULL;
        failures += ret < 0;
    }
    av_gpu_keep_shared(0);
    check_nothing_is_left(job->device ? faults.allocations : allocations, "all", count);
    fprintf(stderr, "%d faults, of which %d failed the job\n", count, failures);
    CHECK(failures && !wrong); /* with no failure at all, the wrappers are not in place */
    free_job(job);
}

/** Frames of this size go through the copying threads. */
#define SHORT_JOB                                                                                  \
    &(Job)                                                                                         \
    {                                                                                              \
        "hflip_gpu", .width = 512, .height = 352, .nb_inputs = 2                                   \
    }

static void test_calls(void)
{
    sweep(SHORT_JOB, FAULT_CALL, 0);
}

static void test_loss(void)
{
    sweep(SHORT_JOB, FAULT_LOSS, 0);
}

static void test_host_opening(void)
{
    sweep(SHORT_JOB, FAULT_HOST, 0);
}

/** One failed allocation is often tried again, so only this reaches the errors behind that. */
static void test_host_full(void)
{
    sweep(SHORT_JOB, FAULT_FULL, 0);
}

static void test_host_filters(void)
{
    static const char chain[]    = "scale_gpu=40:30:flags=lanczos+accurate_rnd+bitexact,"
                                   "convolution_gpu=0m=0 1 0 1 1 1 0 1 0";
    static const char branches[] = "split[a][b];[a]crop_gpu=20:20,gblur_gpu,pad_gpu=32:32,"
                                   "scale_gpu=flags=accurate_rnd+bitexact,format=yuva420p[c];"
                                   "[b]sobel_gpu[d];[d][c]overlay_gpu=4:4";
    const Job small              = { .width = 64, .height = 48, .nb_inputs = 2 };
    Job job                      = small;

    job.filters      = DOUBLER ",hflip_gpu";
    job.deinterlaces = 1;
    sweep(&job, FAULT_HOST, 1);

    job         = small;
    job.filters = chain;
    sweep(&job, FAULT_HOST, 1);

    job         = small;
    job.filters = branches;
    sweep(&job, FAULT_HOST, 1);

    /* This has a short job to itself, as FFmpeg takes long to clear its context of 32 MiB. */
    job         = small;
    job.filters = "avgblur_gpu";
    sweep(&job, FAULT_HOST, 1);

    /* A packed format, and then a conversion on the host. */
    job         = small;
    job.filters = "scale_gpu=flags=accurate_rnd+bitexact,format=ya16be,"
                  "scale_gpu=alphablend=checkerboard:flags=accurate_rnd+bitexact,format=gray16";
    if (GPU_HOST >= 9)
        sweep(&job, FAULT_HOST, 1);
}

static void test_hardware(void)
{
    Job job         = { "hwupload,hflip_gpu,hwdownload,format=yuv420p", "hflip", 100, 48, 1 };
    const char *api = getenv("AVGPU_DEVICE");

    CHECK(api && av_hwdevice_ctx_create(&job.device, av_hwdevice_find_type_by_name(api),
                                        strcmp(api, "opencl") ? NULL : "0.0", NULL, 0) >= 0);
    sweep(&job, FAULT_CALL, 0);
}

static void *wait_for_downloads(void *opaque)
{
    AVBufferRef *device = NULL, *pinned = NULL;
    const size_t size = 1 << 20;
    int ret           = av_gpu_buffer_alloc(opaque, AV_GPU_MEMORY_DEVICE, size, &device);

    if (ret >= 0)
        ret = av_gpu_buffer_alloc(opaque, AV_GPU_MEMORY_PINNED, size, &pinned);
    while (ret >= 0) {
        ret = av_gpu_transfer(device, pinned, size);
        if (ret >= 0)
            ret = av_gpu_transfer(pinned, device, size);
        if (ret >= 0)
            ret = av_gpu_wait(opaque, av_gpu_buffer_fence(pinned));
    }
    av_buffer_unref(&device);
    av_buffer_unref(&pinned);
    return opaque;
}

/** Every thread learns of it, the context remembers it, and the next user gets a new one. */
static void test_after_loss(void)
{
    Job *job = SHORT_JOB;
    AVGPUContext *lost, *fresh;
    pthread_t threads[6];

    prepare(job);
    alarm(HANG_SECONDS);
    av_gpu_keep_shared(1);
    lost             = open_device();
    faults.countdown = 500;
    faults.kind      = FAULT_LOSS;
    for (int i = 0; i < 6; i++)
        CHECK(!pthread_create(&threads[i], NULL, wait_for_downloads, lost));
    for (int i = 0; i < 6; i++)
        CHECK(!pthread_join(threads[i], NULL));
    faults.kind = FAULT_NONE;
    CHECK(faults.struck && errors_logged && av_gpu_wait(lost, 0) < 0);

    fresh = open_device();
    CHECK(fresh != lost);
    CHECK(run(job, FAULT_NONE, 0) >= 0 && av_gpu_total(fresh, AV_GPU_TOTAL_UPLOADS) == 2);
    av_gpu_unref(&lost);
    CHECK(faults.bytes[AV_GPU_MEMORY_DEVICE] == av_gpu_total(fresh, AV_GPU_TOTAL_DEVICE_PEAK));
    av_gpu_unref(&fresh);
    av_gpu_keep_shared(0);
    free_job(job);
    CHECK(!faults.objects);
}

/** Left alone, this job has 16 frames in flight. */
static void test_pressure(void)
{
    Job job = { "yadif_gpu,vflip_gpu", .width = 512, .height = 352, .nb_inputs = MAX_INPUTS };
    const int frame_bytes = 300 << 10;

    prepare(&job);
    for (int memory = 0; memory < 2; memory++) {
        faults.room[memory] = (memory == AV_GPU_MEMORY_DEVICE ? 6LL : 2LL) * frame_bytes;
        CHECK(run(&job, FAULT_NONE, 0) >= 0 && !errors_logged);
        faults.room[memory] = frame_bytes / 2;
        CHECK(run(&job, FAULT_NONE, 0) == AVERROR(ENOMEM) && errors_logged == 1);
        faults.room[memory] = 0;
    }
    free_job(&job);
}

static void test_broken_driver(void)
{
    AVDictionary *options = NULL, **list;
    AVGPUContext *gpu;
    int picked = 0;
    char name[32];

    faults.broken_twin = 1;
    CHECK(av_gpu_open(&gpu, NULL, NULL) >= 0 && errors_logged);
    CHECK(!strstr(av_gpu_device_name(gpu), "broken"));
    snprintf(name, sizeof(name), "%.6s/broken", av_gpu_device_name(gpu));
    av_gpu_unref(&gpu);

    CHECK(av_dict_set(&options, "device", "auto", 0) >= 0);
    CHECK(av_gpu_open_shared(&gpu, options, NULL) >= 0);
    CHECK(!strstr(av_gpu_device_name(gpu), "broken"));
    av_gpu_unref(&gpu);
    CHECK(av_dict_set(&options, "device", name, 0) >= 0);
    CHECK(av_gpu_open(&gpu, options, NULL) == AVERROR_EXTERNAL);
    av_dict_free(&options);

    CHECK(av_gpu_list_devices(&list, NULL) > 0);
    for (AVDictionary **entry = list; *entry; entry++) {
        const AVDictionaryEntry *is_auto = av_dict_get(*entry, "auto", NULL, 0);

        if (is_auto && *is_auto->value == '1')
            picked += strcmp(av_dict_get(*entry, "name", NULL, 0)->value, "broken") != 0;
    }
    CHECK(picked == 1);
    av_gpu_free_device_list(&list);
}

int main(int argc, char **argv)
{
    static const Test tests[] = {
        { "calls", test_calls },
        { "loss", test_loss },
        { "after-loss", test_after_loss },
        { "hardware", test_hardware },
        { "host-opening", test_host_opening },
        { "host-full", test_host_full },
        { "host-filters", test_host_filters },
        { "pressure", test_pressure },
        { "broken-driver", test_broken_driver },
    };

    wrap_back_ends();
    av_log_set_callback(count_errors);
    return run_named_test(tests, FF_ARRAY_ELEMS(tests), argc, argv);
}
