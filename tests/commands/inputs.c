/* The input files of the commands. Most have more frames than twins hold back.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "libavutil/macros.h"
#include "../api/check.h"
#include "child.h"
#include "inputs.h"

#define PATTERN(options) "-f lavfi -i testsrc2=" options ",noise=alls=25:allf=t "
#define PLAIN            PATTERN("s=48x32:d=0.96")
#define TONE             "-f lavfi -i sine=r=16000:d=1.1 "
#define RAW              "-c:v rawvideo -c:a pcm_s16le "
#define MPEG2            "-c:v mpeg2video -g 6 -bf 2 -q:v 4 "

/* clang-format off */
static const char *const recipes[] = {
    PLAIN TONE RAW "plain.nut",
    PATTERN("s=48x32:d=0.04") RAW "one.nut",
    PATTERN("s=48x32:d=0.12") RAW "three.nut",
    PATTERN("s=48x32:r=30:d=1.4") TONE RAW "-vf negate long.nut",
    PLAIN RAW "-pix_fmt nv12 nv12.nut",
    PLAIN RAW "-pix_fmt gray gray.nut",
    PLAIN RAW "-pix_fmt bgra bgra.nut",
    PLAIN "-c:v png -pix_fmt rgb48be deep.mov",
    PLAIN "-c:v png -vf split[a][b];[a]palettegen[p];[b][p]paletteuse palette.mov",
    PLAIN RAW "-vf scale=35:27 odd.nut",
    PATTERN("s=24x24:d=0.8:alpha=150,format=yuva420p") RAW "-pix_fmt yuva420p alpha.nut",
    PLAIN TONE "-vf setpts=N+floor(N/5)*3+7 -fps_mode passthrough -c:v ffv1 -c:a flac gaps.mkv",
    PATTERN("s=48x32:r=30000/1001:d=0.7") "-c:v ffv1 -vf format=yuv422p10,setsar=4/3,"
        "setparams=bff:pc:bt2020:smpte2084:bt2020nc -chroma_sample_location topleft deep.mkv",
    PATTERN("s=48x32:r=50:d=0.96") TONE MPEG2 "-flags +ildct+ilme -c:a mp2 "
        "-vf separatefields,select=not(mod(n\\,4))+not(mod(n+1\\,4)),weave,"
        "setparams=tff:tv:bt709:bt709:bt709 -r 25 woven.ts",
    PLAIN "-c:v mpeg4 -g 8 -q:v 4 upright.mov",
    "-display_rotation 90 -i upright.mov -c copy turned.mov",
    PLAIN MPEG2 "first.m2v",
    PATTERN("s=64x48:d=0.2") MPEG2 "larger.m2v",
    PATTERN("s=32x32:d=0.72") MPEG2 "-pix_fmt yuv422p deeper.m2v",
    "-i upright.mov -c copy -bsf:v noise=amount=if(mod(n\\,7)-3\\,0\\,40) noisy.mov",
    "-i woven.ts -c copy -bsf:v noise=amount=0:drop=eq(n\\,6)+eq(n\\,13) holes.ts",
    "-i plain.nut -c copy -bsf:v noise=amount=0:drop=eq(n\\,20) -fs 45000 cut.nut",
    /* For filters that read files. */
    "-f lavfi -i color=s=48x32,format=gray,geq=255*between(X\\,9\\,16)*between(Y\\,9\\,14) "
        "-frames:v 1 mask.pgm",
    PLAIN "-vf crop=16:16,format=gray -frames:v 1 object.pgm",
    "-i words.srt words.ass",
};

static const struct {
    const char *arguments;
    unsigned properties;
} inputs[] = {
    { "-i ../plain.nut", INPUT_AUDIO },
    { "-i ../plain.nut", INPUT_AUDIO },
    { "-i ../long.nut", INPUT_AUDIO },
    { "-i ../gaps.mkv", INPUT_AUDIO },
    { "-i ../woven.ts", INPUT_AUDIO | INPUT_PAN_SCAN },
    { "-i ../deep.mkv", 0 },
    { "-i ../one.nut", INPUT_SHORT },
    { "-i ../three.nut", INPUT_SHORT },
    { "-i ../nv12.nut", 0 },
    { "-i ../gray.nut", 0 },
    { "-i ../bgra.nut", 0 },
    { "-i ../deep.mov", 0 },
    { "-i ../palette.mov", 0 },
    { "-i ../odd.nut", INPUT_ODD_SIZE | INPUT_OTHER_SIZE },
    { "-i ../alpha.nut", INPUT_OTHER_SIZE },
    { "{|-noautorotate} -i ../turned.mov", INPUT_OTHER_SIZE },
    { "-export_side_data +mvs+venc_params -i ../upright.mov", 0 },
    { "-f lavfi -i testsrc2=s=48x32:d=0.8", INPUT_NO_SEEK },
    { "-i ../noisy.mov", INPUT_DAMAGED },
    { "-i ../holes.ts", INPUT_DAMAGED | INPUT_AUDIO | INPUT_PAN_SCAN },
    { "-i ../cut.nut", INPUT_DAMAGED | INPUT_AUDIO },
    { "-i concat:../first.m2v|../larger.m2v|../first.m2v", INPUT_CHANGING | INPUT_NO_SEEK | INPUT_PAN_SCAN },
    { "-i concat:../larger.m2v|../deeper.m2v|../first.m2v", INPUT_CHANGING | INPUT_NO_SEEK | INPUT_PAN_SCAN },
};
/* clang-format on */

/** Write the map of frames that fsync reads, or else the hints of fieldhint. */
static void write_lines(const char *path, int sync_map)
{
    FILE *file = fopen(path, "w");

    CHECK(file);
    for (int i = 0; i < 200; i++) {
        if (sync_map)
            fprintf(file, "%d %d 1/20\n", i, i);
        else
            fprintf(file, "0,%d\n", -(i % 2));
    }
    CHECK(fclose(file) == 0);
}

static void write_subtitles(void)
{
    FILE *file = fopen("words.srt", "w");

    CHECK(file);
    fputs("1\n00:00:00,100 --> 00:00:00,500\nAg\n", file);
    CHECK(fclose(file) == 0);
}

void inputs_make(const char *ffmpeg)
{
    char arguments[COMMAND_SIZE];

    write_subtitles();
    for (size_t i = 0; i < FF_ARRAY_ELEMS(recipes); i++) {
        snprintf(arguments, sizeof(arguments), "-nostdin -v error -cpuflags 0 %s", recipes[i]);
        if (child_run(ffmpeg, arguments, 60) != 0) {
            child_print(stderr, ffmpeg, arguments);
            fprintf(stderr, "Cannot make this input: %s\n", child_read(CHILD_LOG));
            exit(1);
        }
    }
    write_lines("sync.txt", 1);
    write_lines("hints.txt", 0);
}

void inputs_add(Command *c, unsigned wanted, unsigned unwanted)
{
    unsigned index, properties;

    do {
        index      = command_below(c, FF_ARRAY_ELEMS(inputs));
        properties = inputs[index].properties;
    } while ((properties & wanted) != wanted || (properties & unwanted));

    command_add(c, " -threads 1 %s", inputs[index].arguments);
    if (properties & INPUT_ODD_SIZE)
        c->odd_size = 1;
    if (properties & INPUT_PAN_SCAN)
        c->has_pan_scan = 1;
    if (properties & INPUT_CHANGING)
        c->is_rebuilt = 1;
    c->nb_inputs++;
}
