/* Copying frames from ordinary memory into pinned memory, ahead of their upload.
 *
 * One thread cannot feed the bus, so a frame is cut into bands of rows for several. The caller
 * does not wait for them: the upload is queued as a deferred job, which the thread that finishes
 * the last band submits. That is also why this is not avpriv_slicethread, whose caller waits.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <string.h>

#include "config.h"
#include "libavutil/common.h"
#include "libavutil/cpu.h"
#include "libavutil/error.h"
#include "libavutil/imgutils.h"
#include "libavutil/mem.h"
#include "libavutil/pixdesc.h"
#include "libavutil/thread.h"
#include "libavutil/time.h"
#include "hostcopy.h"

#if ARCH_X86_64
#include <immintrin.h>
#endif

#define MAX_THREADS 12
#define BAND_BYTES  (512 << 10) ///< less would not pay for waking a thread
/** The caller copies so much in less time than it takes to hand it over. */
#define INLINE_BYTES (256 << 10)
/** The processor's own prefetching stops at the end of each page. */
#define PREFETCH_BYTES 2048

typedef struct Copy {
    AVFrame *src, *dst;
    int row_bytes[4], rows[4];
    int nb_bands, taken, finished;
    int64_t start_time;
    GPUJob *upload;
    struct Copy *next;
} Copy;

struct GPUCopier {
    GPUQueues *queues;
    GPUTrace *trace;

    AVMutex lock;
    AVCond wanted;
    Copy *pending; ///< those with bands left to take, oldest first
    pthread_t threads[MAX_THREADS];
    int nb_threads, max_threads;
    int stopping;
};

#if ARCH_X86_64
/** Only the device will read dst, which is aligned to 64 bytes, so bypass the caches. */
__attribute__((target("avx2"))) static void
stream_rows(uint8_t *dst, int dst_stride, const uint8_t *src, int src_stride, int bytes, int rows)
{
    const int whole = bytes & ~63;

    for (; rows > 0; rows--, dst += dst_stride, src += src_stride) {
        for (int x = 0; x < whole; x += 64) {
            const __m256i *from = (const __m256i *)(src + x);
            __m256i *to         = (__m256i *)(dst + x);

            _mm_prefetch(src + x + PREFETCH_BYTES, _MM_HINT_T1);
            _mm256_stream_si256(to, _mm256_loadu_si256(from));
            _mm256_stream_si256(to + 1, _mm256_loadu_si256(from + 1));
        }
        memcpy(dst + whole, src + whole, bytes - whole);
    }
    _mm_sfence();
}
#endif

static void copy_band(const Copy *copy, int band)
{
    void (*copy_rows)(uint8_t *, int, const uint8_t *, int, int, int) = av_image_copy_plane;

#if ARCH_X86_64
    if (av_get_cpu_flags() & AV_CPU_FLAG_AVX2)
        copy_rows = stream_rows;
#endif
    for (int i = 0; i < 4 && copy->rows[i]; i++) {
        const ptrdiff_t top = (int64_t)copy->rows[i] * band / copy->nb_bands;
        const ptrdiff_t end = (int64_t)copy->rows[i] * (band + 1) / copy->nb_bands;

        copy_rows(copy->dst->data[i] + top * copy->dst->linesize[i], copy->dst->linesize[i],
                  copy->src->data[i] + top * copy->src->linesize[i], copy->src->linesize[i],
                  copy->row_bytes[i], (int)(end - top));
    }
}

static void free_copy(Copy *copy)
{
    av_frame_free(&copy->src);
    av_frame_free(&copy->dst);
    av_free(copy);
}

static void finish(GPUCopier *copier, Copy *copy)
{
    if (copier->trace)
        ff_gpu_trace_host_copy(copier->trace, copy->start_time);
    /* The upload resumes before the source is freed, whose callback may wait for it. */
    av_frame_free(&copy->dst);
    ff_gpu_queues_resume(copier->queues, copy->upload);
    free_copy(copy);
    ff_gpu_queues_submit(copier->queues);
}

static void *worker(void *opaque)
{
    GPUCopier *copier = opaque;

    ff_thread_setname("avgpu-copy");
    ff_mutex_lock(&copier->lock);
    while (copier->pending || !copier->stopping) {
        Copy *copy = copier->pending;
        int band;

        if (!copy) {
            ff_cond_wait(&copier->wanted, &copier->lock);
            continue;
        }
        band = copy->taken++;
        if (!band && copier->trace)
            copy->start_time = av_gettime_relative();
        if (copy->taken == copy->nb_bands)
            copier->pending = copy->next;

        ff_mutex_unlock(&copier->lock);
        copy_band(copy, band);
        ff_mutex_lock(&copier->lock);

        copy->finished++;
        if (copy->finished == copy->nb_bands) {
            ff_mutex_unlock(&copier->lock);
            finish(copier, copy);
            ff_mutex_lock(&copier->lock);
        }
    }
    ff_mutex_unlock(&copier->lock);
    return NULL;
}

/** @return whether there are threads, which have then taken the copy over */
static int hand_over(GPUCopier *copier, Copy *copy)
{
    const int nb_wanted = FFMIN(copy->nb_bands, copier->max_threads);
    Copy **link         = &copier->pending;
    int has_threads;

    ff_mutex_lock(&copier->lock);
    while (copier->nb_threads < nb_wanted) {
        if (pthread_create(&copier->threads[copier->nb_threads], NULL, worker, copier))
            break;
        copier->nb_threads++;
    }
    has_threads = copier->nb_threads > 0;
    if (has_threads) {
        while (*link)
            link = &(*link)->next;
        *link = copy;
    }
    ff_mutex_unlock(&copier->lock);
    for (int i = 0; i < nb_wanted; i++)
        ff_cond_signal(&copier->wanted);
    return has_threads;
}

static int prepare(Copy *copy, const AVFrame *staging, const AVFrame *src)
{
    const ptrdiff_t unit_strides[4] = { 1, 1, 1, 1 };
    size_t rows[4];
    int ret;

    copy->src = av_frame_clone(src);
    copy->dst = av_frame_clone(staging);
    if (!copy->src || !copy->dst)
        return AVERROR(ENOMEM);
    ret = av_image_fill_linesizes(copy->row_bytes, src->format, src->width);
    if (ret < 0)
        return ret;
    ret = av_image_fill_plane_sizes(rows, src->format, src->height, unit_strides);
    if (ret < 0)
        return ret;
    for (int i = 0; i < 4; i++)
        copy->rows[i] = rows[i];

    /* A palette has no rows to share out. */
    if (av_pix_fmt_desc_get(src->format)->flags & AV_PIX_FMT_FLAG_PAL) {
        memcpy(staging->data[1], src->data[1], AVPALETTE_SIZE);
        copy->rows[1] = 0;
    }
    return 0;
}

int ff_gpu_copier_upload(GPUCopier *copier, GPUWork *upload, const AVFrame *staging,
                         const AVFrame *src, size_t size)
{
    Copy *copy = av_mallocz(sizeof(*copy));
    int ret;

    if (!copy)
        return AVERROR(ENOMEM);
    ret = prepare(copy, staging, src);
    if (ret >= 0)
        ret = ff_gpu_queues_add(copier->queues, upload, &copy->upload);
    if (ret < 0) {
        free_copy(copy);
        return ret;
    }

    copy->nb_bands = (int)((size + BAND_BYTES - 1) / BAND_BYTES);
    if (size > INLINE_BYTES && hand_over(copier, copy))
        return 0;
    copy->nb_bands = 1;
    if (copier->trace)
        copy->start_time = av_gettime_relative();
    copy_band(copy, 0);
    finish(copier, copy);
    return 0;
}

GPUCopier *ff_gpu_copier_create(GPUQueues *queues, GPUTrace *trace)
{
    GPUCopier *copier = av_mallocz(sizeof(*copier));

    if (!copier)
        return NULL;
    copier->queues      = queues;
    copier->trace       = trace;
    copier->max_threads = FFMIN(av_cpu_count(), MAX_THREADS);
    ff_mutex_init(&copier->lock, NULL);
    ff_cond_init(&copier->wanted, NULL);
    return copier;
}

void ff_gpu_copier_free(GPUCopier **pcopier)
{
    GPUCopier *copier = *pcopier;

    if (!copier)
        return;
    ff_mutex_lock(&copier->lock);
    copier->stopping = 1;
    ff_cond_broadcast(&copier->wanted);
    ff_mutex_unlock(&copier->lock);
    for (int i = 0; i < copier->nb_threads; i++)
        pthread_join(copier->threads[i], NULL);
    ff_cond_destroy(&copier->wanted);
    ff_mutex_destroy(&copier->lock);
    av_freep(pcopier);
}
