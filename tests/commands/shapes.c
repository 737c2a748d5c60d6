/* The shapes of whole commands: their inputs, graphs, outputs and options.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <string.h>

#include "libavutil/avassert.h"
#include "libavutil/avstring.h"
#include "libavutil/macros.h"
#include "chains.h"
#include "filters.h"
#include "inputs.h"
#include "result.h"
#include "shapes.h"

/* The twins' form has these too, for the sake of its CPU filters and codecs. */
#define COMMON_OPTIONS                                                                             \
    "-nostdin -y -hide_banner -nostats -v repeat+verbose -cpuflags 0 -filter_threads 1 "           \
    "-filter_complex_threads 1"
#define GRAPH " -filter_complex sws_flags=bicubic" EXACT_FLAGS ";"

/* A rebuild races with a graph's other inputs. */
#define UNFIT_FOR_JOINS (INPUT_CHANGING | INPUT_ODD_SIZE)

static void add_input(Command *c, unsigned wanted, unsigned unwanted)
{
    if (command_one_in(c, 4)) {
        command_add(c, " {-ss 0.2|-ss 0.33 -noaccurate_seek|-t 0.7|-stream_loop 1|-stream_loop 2 "
                       "-t 1.3|-itsoffset 0.2|-r 30}");
        unwanted |= INPUT_NO_SEEK | INPUT_SHORT | INPUT_DAMAGED;
    }
    inputs_add(c, wanted, unwanted & ~wanted);
}

static void add_output_file(Command *c)
{
    av_assert0(c->nb_outputs < MAX_OUTPUTS);
    command_add(c, " -sws_flags bicubic" EXACT_FLAGS " -threads 1 -f framecrc " OUTPUT_FILE,
                c->nb_outputs++);
}

static void add_output(Command *c)
{
    if (command_one_in(c, 4)) {
        command_add(c, " {-t 0.3|-t 0.75|-frames:v 1|-frames:v 5|-frames:v 17|-to 0.5}");
        c->stops_early = 1;
    }
    if (command_one_in(c, 8))
        command_add(c, " -ss 0.15");
    if (command_one_in(c, 3))
        command_add(
            c, " {-fps_mode cfr|-fps_mode vfr|-fps_mode passthrough|-fps_mode cfr -r 40|-r 12}");
    if (command_one_in(c, 8))
        command_add(c, " {-pix_fmt yuv444p|-pix_fmt rgb24|-s 40x24|-c:v ffv1|-c:v mpeg4 -bf 2 "
                       "-enc_time_base 1/600}");
    add_output_file(c);
}

static void add_mapped_output(Command *c)
{
    command_add(c, "[v] -map [v]");
    add_output(c);
}

static void add_last_chain(Command *c)
{
    chain_add(c);
    chain_add_probe(c);
}

static void simple_graph(Command *c)
{
    add_input(c, 0, 0);
    command_add(c, " {|-an} -vf ");
    add_last_chain(c);
    add_output(c);
}

static void limited_buffers(Command *c)
{
    command_add(c, " -filter_buffered_frames {8|10|14}");
    inputs_add(c, 0, INPUT_SHORT);
    command_add(c, " -an -vf ");
    chain_add_twins(c);
    add_output_file(c);
}

static void with_audio(Command *c)
{
    add_input(c, INPUT_AUDIO, 0);
    command_add(c, GRAPH "[0:v]");
    add_last_chain(c);
    command_add(c, "[v];[0:a]{anull|volume=0.5|atrim=end=0.5|atempo=1.5|areverse|asetnsamples=100|"
                   "arealtime=speed=50}[a] -map [v] -map [a]");
    if (command_one_in(c, 2)) {
        command_add(c, " -shortest");
        c->stops_early = 1;
    }
    add_output(c);
}

static void shortest_input(Command *c)
{
    inputs_add(c, 0, INPUT_CHANGING);
    command_add(c, " -f lavfi -i sine=r=8000:d={0.3|0.7|3} -map 0:v -map 1:a -shortest -vf ");
    add_last_chain(c);
    c->stops_early = 1;
    add_output_file(c);
}

static void several_simple_graphs(Command *c)
{
    add_input(c, 0, 0);
    for (int i = 0; i < 2; i++) {
        command_add(c, " -an -vf ");
        add_last_chain(c);
        add_output(c);
    }
}

static void split_to_outputs(Command *c)
{
    const int count = 2 + command_one_in(c, 3);

    add_input(c, 0, 0);
    command_add(c, GRAPH "[0:v]");
    if (command_one_in(c, 2)) {
        chain_add(c);
        command_add(c, ",");
    }
    command_add(c, "split=%d", count);
    for (int i = 0; i < count; i++)
        command_add(c, "[s%d]", i);
    for (int i = 0; i < count; i++) {
        command_add(c, ";[s%d]", i);
        if (i > 0 && command_one_in(c, 3))
            command_add(c, "{null|negate|drawbox=2:2:9:9:red}");
        else
            add_last_chain(c);
        command_add(c, "[v%d]", i);
    }
    for (int i = 0; i < count; i++) {
        command_add(c, " -map [v%d]", i);
        add_output(c);
    }
}

static void graphs_in_series(Command *c)
{
    const int count      = 2 + command_one_in(c, 3);
    const int with_twins = command_below(c, count);

    /* ffmpeg itself crashes if a graph in the middle gives no frame. */
    add_input(c, 0, count > 2 ? INPUT_CHANGING | INPUT_SHORT : INPUT_CHANGING);
    for (int i = 0; i < count; i++) {
        if (i == 0)
            command_add(c, GRAPH "[0:v]");
        else
            command_add(c, GRAPH "[g%d]", i - 1);
        if (i == with_twins || command_one_in(c, 2))
            chain_add(c);
        else
            command_add(c, "{null|negate}");
        if (i == count - 1)
            chain_add_probe(c);
        command_add(c, "[g%d]", i);
    }
    command_add(c, " -map [g%d]", count - 1);
    add_output(c);
}

/** Add a filter that joins the chains that begin at two labels. */
static void add_join(Command *c, const char *first, const char *second)
{
    const int overlays    = command_one_in(c, 2);
    const char *labels[2] = { first, second };
    const int plain_input = command_below(c, 4);

    for (int i = 0; i < 2; i++) {
        command_add(c, "%s", labels[i]);
        if (i == plain_input)
            command_add(c, "null");
        else
            chain_add(c);
        if (!overlays)
            command_add(c, ",format=yuv420p,scale{|_gpu}=40:24:flags=bicubic" EXACT_FLAGS
                           ",format=yuv420p,setsar=1");
        /* If two files end on the same timestamp, a race decides when the joined stream ends. */
        if (i == 1 && c->nb_inputs > 1)
            command_add(c, ",settb=AVTB,setpts=PTS+7000");
        command_add(c, "[j%d];", i);
    }
    if (overlays)
        command_add(c, "[j0][j1]overlay{_gpu|_gpu|_gpu|}={0|6|n}:{0|4}"
                       "{|||:shortest=1|:eof_action=pass|:repeatlast=0|:enable=gt(n\\,4)}");
    else
        command_add(c,
                    "[j0][j1]{hstack|vstack=shortest=1|blend=all_mode=average|concat|interleave}");
    command_add(c, "{||,fps=25}");
    if (command_one_in(c, 2)) {
        command_add(c, ",");
        chain_add(c);
    }
}

static void split_and_join(Command *c)
{
    add_input(c, 0, UNFIT_FOR_JOINS);
    command_add(c, GRAPH "[0:v]");
    if (command_one_in(c, 3)) {
        chain_add_twins(c);
        command_add(c, ",");
    }
    command_add(c, "split[a][b];");
    add_join(c, "[a]", "[b]");
    chain_add_probe(c);
    add_mapped_output(c);
}

static void join_of_inputs(Command *c)
{
    add_input(c, 0, UNFIT_FOR_JOINS);
    add_input(c, 0, UNFIT_FOR_JOINS);
    command_add(c, GRAPH);
    add_join(c, "[0:v]", "[1:v]");
    chain_add_probe(c);
    add_mapped_output(c);
}

/* Only one graph feeds another: ffmpeg itself can hang if two feed the same one. */
static void join_feeding_graph(Command *c)
{
    for (int i = 0; i < 2; i++)
        inputs_add(c, 0, UNFIT_FOR_JOINS | INPUT_SHORT);
    command_add(c, GRAPH);
    add_join(c, "[0:v]", "[1:v]");
    command_add(c, "[joined]" GRAPH "[joined]");
    add_last_chain(c);
    add_mapped_output(c);
}

static void damaged_input(Command *c)
{
    command_add(c, " {||-xerror|-err_detect explode|-fflags +discardcorrupt|-max_error_rate 0}");
    inputs_add(c, INPUT_DAMAGED, 0);
    command_add(c, " -vf ");
    add_last_chain(c);
    add_output(c);
}

/** A command that fails in its graph, its encoder or its muxer, with twins at work or about to be.
 */
static void failure(Command *c)
{
    inputs_add(c, 0, INPUT_SHORT | INPUT_DAMAGED);
    command_add(c, " -an -vf ");
    chain_add_twins(c);
    command_add(c, "{,crop=999:999|,crop_gpu=999:999|,pad_gpu=8:8|,nonesuch| -c:v h261|"
                   " -c:v mpeg4 -qmin 9 -qmax 2| -xerror -bsf:v h264_mp4toannexb|"
                   ",setpts=if(gt(N\\,8)\\,0\\,PTS) -xerror -fps_mode passthrough}");
    add_output_file(c);
}

static void changing_input(Command *c)
{
    inputs_add(c, INPUT_CHANGING, 0);
    command_add(c, " -vf ");
    add_last_chain(c);
    if (command_one_in(c, 3)) {
        command_add(c, " -noautoscale");
        add_output_file(c);
    } else {
        add_output(c);
    }
}

static void varying_size(Command *c)
{
    add_input(c, 0, INPUT_CHANGING | INPUT_ODD_SIZE);
    command_add(c, " -an -vf ");
    chain_add_varying_size(c);
    chain_add_probe(c);
    add_output_file(c);
}

static void commanded(Command *c)
{
    add_input(c, 0, INPUT_SHORT);
    command_add(c, " -an -vf ");
    chain_add_commanded(c);
    chain_add_probe(c);
    add_output(c);
}

/** Twins before and after one of ffmpeg's filters. */
static void around(Command *c, const Neighbour *neighbour)
{
    c->has_probe = !strcmp(neighbour->name, "showinfo");
    if (neighbour->nb_inputs > 0)
        inputs_add(c, 0, INPUT_CHANGING | INPUT_OTHER_SIZE | INPUT_DAMAGED | INPUT_SHORT);
    command_add(c, GRAPH);
    if (neighbour->nb_inputs > 0) {
        command_add(c, "[0:v]");
        chain_add_twin(c);
        command_add(c, ",");
    }
    if (neighbour->nb_inputs > 1) {
        command_add(c, "split=%d", neighbour->nb_inputs);
        for (int i = 0; i < neighbour->nb_inputs; i++)
            command_add(c, "[s%d]", i);
        for (int i = 0; i < neighbour->nb_inputs; i++)
            command_add(c, ";[s%d]{null|hflip_gpu|vflip_gpu|avgblur_gpu}[n%d]", i, i);
        command_add(c, ";");
        for (int i = 0; i < neighbour->nb_inputs; i++)
            command_add(c, "[n%d]", i);
    }

    if (!strcmp(neighbour->name, "idet"))
        chain_unify_strides(c);
    command_add(c, "%s", neighbour->usage);
    c->has_gaps = !strcmp(neighbour->name, "xstack");
    c->redraws  = av_match_name(neighbour->name, "thistogram,drawgraph,adrawgraph,detelecine");
    for (int i = 0; i < neighbour->nb_outputs; i++)
        command_add(c, "[o%d]", i);
    for (int i = 0; i < neighbour->nb_outputs; i++) {
        command_add(c, ";[o%d]", i);
        chain_add_twins(c);
        chain_add_probe(c);
        command_add(c, "[v%d]", i);
    }
    for (int i = 0; i < neighbour->nb_outputs; i++) {
        command_add(c, " -map [v%d]", i);
        add_output_file(c);
    }
}

static void (*const shapes[])(Command *c) = {
    simple_graph,       simple_graph,          limited_buffers,  with_audio,       with_audio,
    shortest_input,     several_simple_graphs, split_to_outputs, split_to_outputs, graphs_in_series,
    graphs_in_series,   split_and_join,        split_and_join,   join_of_inputs,   join_of_inputs,
    join_feeding_graph, damaged_input,         failure,          changing_input,   varying_size,
    commanded,
};

void shapes_make_command(Command *c, unsigned seed)
{
    static const char *const depths[] = { "1", "2", "5", "32" };
    const unsigned round = seed / 3, place = seed % 3;

    command_init(c, seed);
    if (command_one_in(c, 6))
        c->async_depth = depths[command_below(c, FF_ARRAY_ELEMS(depths))];
    c->is_switched = command_one_in(c, 3);
    command_add(c, COMMON_OPTIONS);

    /* Two seeds of three go through the filters in turn, so that 500 in a row meet them all. */
    if (place < 2)
        around(c, filters_neighbour(2 * round + place));
    else
        shapes[round % FF_ARRAY_ELEMS(shapes)](c);
}
