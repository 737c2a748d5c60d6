/* The filters of the ffmpeg under test, and what some of them need in order to run.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <string.h>

#include "libavutil/avstring.h"
#include "libavutil/macros.h"
#include "../api/check.h"
#include "child.h"
#include "filters.h"

#define MAX_FILTERS 2000

#define YUV    "format=yuv420p,"
#define SOURCE "s=48x32:r=25"
#define ENDS   ",trim=end_frame=20"
#define TONE   "aevalsrc=sin(900*t*(1+t))|sin(2000*t):s=8000:d=0.8,"
/* ffmpeg fails an assertion if a graph without inputs has an anullsink. */
#define SHOW_SOUND "[sound]showwaves=s=48x32[waves];[picture][waves]overlay"
/* Above 8 bits, hysteresis leaves pixels unwritten, and the result of xpsnr depends on strides. */
#define ONLY_8_BITS YUV
/* These filters write into their first input even if it is shared. */
#define OWN_FRAME "split[shared][second];[shared]copy[first];[first][second]"

/* clang-format off */
static const struct {
    const char *name, *reason;
} left_out[] = {
    { "allrgb",         "its frames are 4096x4096" },
    { "allyuv",         "its frames are 4096x4096" },
    { "buffer",         "only a program can feed it" },
    { "hwdownload",     "needs hardware frames" },
    { "hwmap",          "needs hardware frames" },
    { "hwupload",       "needs a hardware device" },
    { "nnedi",          "needs a file of trained weights" },
    { "nullsrc",        "leaves its frames unwritten" },
    { "openclsrc",      "needs a hardware device" },
    { "graphmonitor",   "draws the names of filters and the lengths of their queues" },
    { "agraphmonitor",  "draws the names of filters and the lengths of their queues" },
};

/* Any other filter with a video output runs without options, and with two inputs if their number is free. */
static const Neighbour usages[] = {
    { "addroi",         "addroi=4:4:16:8", 1, 1 },
    { "alphaextract",   "format=yuva420p,alphaextract", 1, 1 },
    { "ass",            "ass=../words.ass", 1, 1 },
    { "bench",          "bench=start,bench=stop", 1, 1 },
    { "bm3d",           "bm3d=sigma=9:range=2:block=8:bstep=8", 1, 1 },
    { "ciescope",       "trim=end_frame=4,ciescope=size=256", 1, 1 },
    { "codecview",      "codecview=mv=pf:qp=1", 1, 1 },
    { "colormap",       "colormap=patch_size=4x4:nb_patches=4", 3, 1 },
    { "colormatrix",    "colormatrix=bt601:bt709,setparams=colorspace=bt709", 1, 1 },
    { "colorspace",     YUV "colorspace=bt709:iall=bt601-6-625", 1, 1 },
    { "concat",         "concat", 2, 1 },
    { "convolve",       OWN_FRAME "convolve", 1, 1 },
    { "cover_rect",     YUV "find_rect=../object.pgm:mipmaps=1,cover_rect", 1, 1 },
    { "crop",           "crop=iw-8:ih-8", 1, 1 },
    { "datascope",      "datascope=s=96x48", 1, 1 },
    { "decimate",       "decimate=blockx=8:blocky=8", 1, 1 },
    { "deconvolve",     OWN_FRAME "deconvolve", 1, 1 },
    { "delogo",         "delogo=4:4:8:8", 1, 1 },
    { "detelecine",     "setpts=PTS-STARTPTS,detelecine", 1, 1 },
    { "drawgraph",      "signalstats,drawgraph=lavfi.signalstats.YAVG:min=0:max=255:s=48x32:slide={frame|scroll|replace}", 1, 1 },
    { "drawtext",       "drawtext=text=Ag:x=2*n:fontcolor=red", 1, 1 },
    { "elbg",           "elbg=l=4:seed=1", 1, 1 },
    { "extractplanes",  YUV "extractplanes=y+u", 1, 2 },
    { "fade",           "fade=in:2:12", 1, 1 },
    { "feedback",       "null[outer];[outer][back]feedback=0:0:16:16[fed][inner];[inner]hflip_gpu[back];[fed]null", 1, 1 },
    { "fftdnoiz",       "trim=end_frame=18,pad=96:96,fftdnoiz=sigma=4", 1, 1 }, /* reads past a small plane */
    { "fieldhint",      "fieldhint=../hints.txt:relative", 1, 1 },
    { "fieldmatch",     "fieldmatch", 1, 1 },
    { "find_rect",      YUV "find_rect=../object.pgm:mipmaps=1", 1, 1 },
    { "format",         "format=yuv444p", 1, 1 },
    { "framestep",      "framestep=2", 1, 1 },
    { "freezeframes",   "freezeframes=2:9:4", 2, 1 },
    { "fsync",          "trim=end_frame=20,fsync=../sync.txt,trim=end_frame=30", 1, 1 },
    { "geq",            "geq=lum='p(X,Y)/2+N'", 1, 1 },
    { "greyedge",       "format=gbrp,copy,greyedge", 1, 1 }, /* its result depends on strides */
    { "guided",         "guided", 1, 1 },
    { "haldclut",       "null[picture];haldclutsrc=2:d=0.2[table];[picture][table]haldclut", 1, 1 },
    { "histogram",      YUV "histogram=level_height=50:scale_height=6:components=1", 1, 1 },
    { "hysteresis",     ONLY_8_BITS "split[base][other];[other]hflip_gpu[flipped];[base][flipped]hysteresis", 1, 1 },
    { "limitdiff",      "limitdiff", 2, 1 },
    { "loop",           "loop=2:5:3", 1, 1 },
    { "mergeplanes",    "format=yuv444p,mergeplanes=0x000201:yuv444p", 1, 1 },
    { "metadata",       "metadata=add:key=a:value=b", 1, 1 },
    { "minterpolate",   "minterpolate=30:mi_mode={blend|mci}:search_param=4", 1, 1 },
    { "mpdecimate",     "mpdecimate=max=2", 1, 1 },
    { "nlmeans",        "nlmeans=s=5:p=3:r=3", 1, 1 },
    { "noformat",       "noformat=yuv420p", 1, 1 },
    { "noise",          "noise=alls=20:allf=t", 1, 1 },
    { "owdenoise",      "trim=end_frame=18,owdenoise", 1, 1 },
    { "pad",            "pad=iw+8:ih+8:4:4", 1, 1 },
    { "paletteuse",     "split[picture][colours];[colours]palettegen=16[palette];[picture][palette]paletteuse", 1, 1 },
    { "perms",          "perms={ro|rw|toggle}", 1, 1 },
    { "pixscope",       "trim=end_frame=3,pad=640:480,pixscope,crop=48:32:300:220", 1, 1 },
    { "premultiply",    "premultiply", 2, 1 },
    { "random",         "random=5:seed=1", 1, 1 },
    { "realtime",       "realtime=speed=100", 1, 1 },
    { "removelogo",     "scale=48:32,removelogo=../mask.pgm", 1, 1 },
    { "scale",          "scale=40:24", 1, 1 },
    { "segment",        "segment=frames=7", 1, 2 },
    { "select",         "select=mod(n\\,3):outputs=2", 1, 2 },
    { "sendcmd",        "sendcmd=c='0.3 negate enable 0',negate", 1, 1 },
    { "showinfo",       "showinfo", 1, 1 },
    { "showpalette",    "showpalette=2", 1, 1 },
    { "shuffleframes",  "shuffleframes='2 0 1'", 1, 1 },
    { "shufflepixels",  "shufflepixels=seed=1", 1, 1 },
    { "sidedata",       "sidedata=delete", 1, 1 },
    { "signature",      "pad=64:64,signature", 1, 1 },
    { "split",          "split", 1, 2 },
    { "spp",            "spp=qp=4", 1, 1 },
    { "streamselect",   "streamselect=map=1", 2, 1 },
    { "subtitles",      "subtitles=../words.srt", 1, 1 },
    { "thistogram",     YUV "thistogram=w=32:components=1:slide={frame|replace|scroll}", 1, 1 },
    { "thumbnail",      "thumbnail=4", 1, 1 },
    { "tile",           "tile=2x2{|:overlap=1|:padding=8:nb_frames=3}", 1, 1 },
    { "tpad",           "tpad=2:2:{add|clone}:{add|clone}", 1, 1 },
    { "trim",           "trim=start_frame=1:end_frame=19", 1, 1 },
    { "untile",         "untile=1x2", 1, 1 },
    { "uspp",           "uspp=1:4", 1, 1 },
    { "v360",           "v360=e:flat:w=48:h=32", 1, 1 },
    { "vectorscope",    "trim=end_frame=18," YUV "vectorscope", 1, 1 },
    { "waveform",       YUV "waveform", 1, 1 },
    { "xcorrelate",     "split[shared][part];[shared]copy[whole];[part]crop=8:8[small];[whole][small]xcorrelate", 1, 1 },
    { "xfade",          "xfade=duration=0.3:offset=0.2", 2, 1 },
    { "xmedian",        "xmedian", 3, 1 },
    { "xpsnr",          ONLY_8_BITS "split[main][other];[other]avgblur_gpu[blurred];[main][blurred]xpsnr", 1, 1 },
    { "xstack",         "xstack=layout=0_0|w0_{0|h0}", 2, 1 },
    { "zoompan",        "zoompan=z=1.3:d=2:s=48x32", 1, 1 },
    { "zscale",         "format=yuv420p,zscale=40:24,format=yuv420p", 1, 1 },

    { "avsynctest",     "avsynctest=s=96x64:d=0.7[sound][picture];" SHOW_SOUND, 0, 1 },
    { "cellauto",       "cellauto=" SOURCE ":seed=1" ENDS ",format=gray", 0, 1 },
    { "colorchart",     "colorchart=patch_size=8x8" ENDS, 0, 1 },
    { "gradients",      "gradients=" SOURCE ":seed=1:c0=red:c1=blue" ENDS, 0, 1 },
    { "haldclutsrc",    "haldclutsrc=4" ENDS, 0, 1 },
    { "life",           "life=" SOURCE ":seed=1:life_color=red" ENDS, 0, 1 },
    { "mandelbrot",     "mandelbrot=" SOURCE ":maxiter=30" ENDS, 0, 1 },
    { "movie",          "movie=../plain.nut", 0, 1 },
    { "mptestsrc",      "mptestsrc,trim=end_frame=3", 0, 1 },
    { "perlin",         "perlin=" SOURCE ":random_mode=ken" ENDS, 0, 1 },
    { "sierpinski",     "sierpinski=" SOURCE ":seed=1" ENDS, 0, 1 },

    { "adrawgraph",     TONE "astats=metadata=1,adrawgraph=lavfi.astats.1.DC_offset:s=48x32", 0, 1 },
    { "aphasemeter",    TONE "aphasemeter=s=48x32[sound][picture];" SHOW_SOUND, 0, 1 },
    { "ebur128",        "sine=r=48000:d=0.4,ebur128=video=1[large][sound];[large]crop=48:32:40:440[picture];" SHOW_SOUND, 0, 1 },
    { "showcqt",        TONE "showcqt=s=48x32:axis=0:endfreq=3000:tc=0.02", 0, 1 },
    { "showspectrumpic", TONE "showspectrumpic=s=48x32:legend=0", 0, 1 },
    { "showvolume",     TONE "showvolume=w=80:h=16:b=0", 0, 1 },
};
/* clang-format on */

static const char *names[MAX_FILTERS];
static Neighbour neighbours[MAX_FILTERS];
static int nb_names, nb_neighbours;

/** Whether a filter is a twin, or one of FFmpeg's own on hardware frames. */
static int needs_device(const char *name)
{
    static const char *const suffixes[] = { "_gpu", "_vulkan", "_opencl", "_cuda",     "_vaapi",
                                            "_npp", "_qsv",    "_amf",    "libplacebo" };

    for (size_t i = 0; i < FF_ARRAY_ELEMS(suffixes); i++) {
        if (strstr(name, suffixes[i]))
            return 1;
    }
    return 0;
}

static int is_left_out(const char *name)
{
    for (size_t i = 0; i < FF_ARRAY_ELEMS(left_out); i++) {
        if (!strcmp(name, left_out[i].name))
            return 1;
    }
    return needs_device(name);
}

/** @param pads as ffmpeg lists them, like "VV->V" */
static void add_neighbour(const char *name, const char *pads)
{
    const char *outputs = strchr(pads, '>') + 1;
    Neighbour neighbour = { name, name, strspn(pads, "V"), strspn(outputs, "V") };

    for (size_t i = 0; i < FF_ARRAY_ELEMS(usages); i++) {
        if (!strcmp(name, usages[i].name)) {
            neighbours[nb_neighbours++] = usages[i];
            return;
        }
    }
    if (!strchr(outputs, 'V'))
        return;

    if (pads[0] == 'N')
        neighbour.nb_inputs = 2;
    else if (pads[0] == '|')
        neighbour.usage = av_asprintf("%s=" SOURCE ENDS, name);
    else if (pads[0] == 'A')
        neighbour.usage = av_asprintf(TONE "%s=s=48x32", name);
    CHECK(neighbour.usage);
    neighbours[nb_neighbours++] = neighbour;
}

void filters_load(const char *ffmpeg)
{
    static char *listing; /* The names point into it. */
    char *lines;

    CHECK(child_run(ffmpeg, "-v error -filters", 60) == 0);
    listing = child_read(CHILD_LOG);
    for (char *line = av_strtok(listing, "\n", &lines); line;
         line       = av_strtok(NULL, "\n", &lines)) {
        char *words;
        const char *flags = av_strtok(line, " ", &words);
        const char *name  = av_strtok(NULL, " ", &words);
        const char *pads  = av_strtok(NULL, " ", &words);

        if (!flags || !pads || !strstr(pads, "->"))
            continue;
        CHECK(nb_names < MAX_FILTERS);
        names[nb_names++] = name;
        if (!is_left_out(name))
            add_neighbour(name, pads);
    }
    CHECK(nb_neighbours > 0);
    CHECK(filters_have("hflip_gpu"));
}

int filters_have(const char *name)
{
    for (int i = 0; i < nb_names; i++) {
        if (!strcmp(name, names[i]))
            return 1;
    }
    return 0;
}

const Neighbour *filters_neighbour(unsigned index)
{
    return &neighbours[index % nb_neighbours];
}

int filters_count_neighbours(void)
{
    return nb_neighbours;
}
