# What was released must keep working. tests/released is a frozen copy of parts of that version.
# SPDX-License-Identifier: LGPL-2.1-or-later
# shellcheck shell=sh disable=SC2154,SC2034  # variables of fate-run.sh, lib.sh and the scripts below

. tests/gpu/fate/example.sh
. tests/gpu/fate/hosts.sh
. tests/gpu/fate/tool.sh

released=$base/gpu/released
programs=tests/gpu/compatibility

# A search and replace over the whole tree must not reach the frozen files.
compatibility_frozen() {
    cd "$released" || fail "there is no $released"
    sha256sum --quiet --strict -c checksums >&2 || fail "the released files must never change"
}

compatibility_interface() {
    cat "$released/include/libavutil/gpu.h" "$released/include/libavfilter/gpu.h" |
        grep -o -E '\<(av_gpu|avfilter_gpu|avfilter_graph_gpu|AV_GPU)_[A-Za-z_]+' | sort -u >"$scratch/names"
    expect "$scratch/names" '^av_gpu_open$' '^avfilter_gpu_kernels$' '^AV_GPU_MEMORY_PINNED$'
    while read -r name; do
        grep -q -w "$name" "$base/gpu/compatibility/interface.c" || fail "interface.c does not check $name"
    done <"$scratch/names"

    for headers in old new; do
        run $programs/$headers/interface || fail "the interface differs with the $headers headers"
    done
}

compatibility_options() {
    run $programs/list_options >"$scratch/options" || fail "cannot list the options"
    expect "$released/options" '^yadif_gpu mode position 1$'
    if grep -v -x -F -f "$scratch/options" "$released/options" >"$scratch/lost"; then
        fail "This no longer holds: $(cat "$scratch/lost")"
    fi
}

compatibility_examples() {
    for examples in $programs/old $programs/new; do
        example_filter_file
        example_own_kernel
    done
}

compatibility_own_device() {
    for examples in $programs/old $programs/new; do
        example_own_device
    done
}

compatibility_convention() {
    need_compiler
    run $programs/old/convention
}

compatibility_kernels() {
    program_examples "$released/examples"
    dialect="program_gpu=$base/gpu/compatibility/dialect.kernel"
    same_frames yuv420p "$dialect" null
    same_frames gray16 "$dialect" null

    # The proof that the kernel reports a name that has another meaning.
    same_frames gray "$dialect:params=three=2" "lut=c0='val+1-2*mod(val,2)'"
}

# Each variable either has its effect, or its bad value is refused by name.
compatibility_variables() {
    only_filters_compile
    export AVGPU_CACHE_DIR="$scratch/cache" AVGPU_TRACE="$scratch/trace.json" AVGPU_ASYNC_DEPTH=5
    export AVGPU_CACHE_SIZE=64M AVGPU_PRECOMPILE=0
    must_filter 64x48 hflip_gpu >/dev/null
    expect "$log" "$AVGPU_DEVICE/.* uploads=10 downloads=10 compiled=1 cached=0 runs=10 .*device_peak=[1-9].* pinned_peak=[1-9]"
    expect "$log" 'async_depth=5'
    expect "$AVGPU_TRACE" traceEvents
    [ -n "$(find "$AVGPU_CACHE_DIR" -name '*.avgpu')" ] || fail "nothing is in AVGPU_CACHE_DIR"

    for setting in AVGPU_ASYNC_DEPTH=auto AVGPU_UPLOAD=auto AVGPU_UPLOAD=shader AVGPU_UPLOAD=copy \
        AVGPU_UPLOAD=transfer "AVGPU_DEVICE=$AVGPU_DEVICE/0" AVGPU_DEVICE=auto; do
        with "$setting" must_filter 64x48 hflip_gpu >/dev/null
    done
    for variable in AVGPU_ASYNC_DEPTH AVGPU_CACHE_SIZE AVGPU_DEVICE AVGPU_PRECOMPILE AVGPU_UPLOAD; do
        with "$variable=nonsense" must_refuse hflip_gpu "'nonsense'"
    done

    unset AVGPU_CACHE_DIR
    with XDG_CACHE_HOME="$PWD/$scratch/xdg" exits 0 cache
    expect "$out" "$scratch/xdg/avgpu\$"
}

# has_members NAME...: of the JSON object in $out.
has_members() {
    for member; do
        expect "$out" "\"$member\": "
    done
}

compatibility_tool() {
    for option in -h --help --version; do
        exits 0 $option
    done
    exits 0 --version --json
    has_members avgpu ffmpeg
    exits 0 devices --json -v
    has_members devices missing api spelling name kind auto queues max_buffer_size
    exits 0 check --json --verbose "--device=$AVGPU_DEVICE"
    has_members devices cases name graph result expected checksums passed failed uncompared skipped
    exits 0 precompile --json --device "$AVGPU_DEVICE" --cache-dir "$AVGPU_CACHE_DIR"
    has_members location devices device compiled cached
    exits 0 cache --json "--cache-dir=$scratch/cache"
    has_members location entries bytes cleared
    exits 0 cache clear "--cache-dir=$scratch/cache"
    exits 2 nonsense
    exits 3 check "--device=$AVGPU_DEVICE/nonesuch"
}

# configures OPTION...: leaves the summary in $out, and FFmpeg's options in $options.
configures() {
    "$copy/configure" "--build-dir=$scratch/build" "$@" >"$out" 2>"$log" || fail "configure $*: $(cat "$out" "$log")"
}

# A copy of configure runs on empty releases, with stand-ins for the steps that need a real FFmpeg.
compatibility_configure() {
    go_offline "$1"
    copy=$PWD/$scratch/checkout options=$scratch/build/ffmpeg.options
    mkdir "$copy"
    cp -R "$1/configure" "$1/ffbuild" "$copy" || fail "cannot copy configure"
    # shellcheck disable=SC2016  # the stand-in's argument
    printf '#!/bin/sh\n: >"$1/ffmpeg/ffbuild/avgpu.mak"\n: >"$1/configure.log"\n' >"$copy/ffbuild/prepare"
    printf '#!/bin/sh\n' >"$copy/ffbuild/graft"
    printf '#!/bin/sh\nexec "$@"\n' >"$scratch/bin/ccache"
    chmod +x "$scratch/bin/ccache"
    for version in 7.1.99 8.1.99 9.0.99; do
        release $version
    done

    for option in -h --help; do
        configures $option
        expect "$out" --install-deps --ffmpeg-series= --ffmpeg-src= --build-dir= --prefix= --enable-shared --graft= \
            --minimal --disable-vulkan --disable-opencl --disable-shaderc --disable-ccache AVGPU_DOWNLOAD_DIR
    done

    # Only a back end of this build is sure to have its headers here.
    if grep -q 'AVGPU_OPENCL 1' avgpu_config.h; then
        one_back_end=--disable-vulkan back_ends='Vulkan no .*OpenCL yes'
    else
        one_back_end=--disable-opencl back_ends='Vulkan yes .*OpenCL no'
    fi
    configures $one_back_end
    expect "$out" '^FFmpeg: +9.0.99$' "$back_ends" '^Prefix: +/opt/avgpu$'
    expect "$options" '^--cc=ccache '
    for series in 7.1 8.1 9.0; do
        configures $one_back_end --ffmpeg-series=$series
        expect "$out" "^FFmpeg: +$series.99\$"
    done
    configures $one_back_end "--ffmpeg-src=$scratch/ffmpeg-8.1.99" --prefix=/some/where --enable-shared --minimal \
        --disable-shaderc --disable-ccache --cc=cc --assert-level=2
    expect "$out" '^FFmpeg: +8.1.99, minimal$' 'program_gpu: no' '^Prefix: +/some/where$'
    expect "$options" '^--prefix=/some/where$' '^--enable-shared$' '^--disable-everything$' '^--cc=cc$' '^--assert-level=2$'
    expect_no "$options" 'ffmpeg-src|build-dir|minimal|shaderc|ccache'

    "$copy/configure" "--graft=$scratch/ffmpeg-9.0.99" --disable-shaderc >"$out" 2>"$log" || fail "$(cat "$log")"
    expect "$out" 'avgpu is now part of'
    configure_refuses 'at least one of Vulkan and OpenCL' --disable-vulkan --disable-opencl
}

compatibility_make() {
    MAKEFLAGS='' make -C "$1" -p -n help >"$out" 2>"$log" || fail "$(cat "$log")"
    for target in all demo check fate fate-list 'fate-%' lint format bench bench-pack install uninstall dist \
        clean distclean help; do
        expect "$out" "^$target:"
    done
}
