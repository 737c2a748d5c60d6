# Read by FFmpeg's configure, where this folder is ffbuild/gpu. Checks what the chosen back ends
# need, and writes avgpu's settings into the build folder, which may be apart from the source.
# SPDX-License-Identifier: LGPL-2.1-or-later
# shellcheck shell=sh disable=SC2154  # variables of FFmpeg's configure and of the file choices

. "$source_path/ffbuild/gpu/choices"

# avgpu_needs BACK-END WHAT OPTION
avgpu_needs() {
    die "ERROR: avgpu's $1 back end needs $2. Install that, or graft again with $3."
}

if [ "$avgpu_vulkan" = yes ]; then
    printf '#include <vulkan/vulkan.h>\n' | test_cpp ||
        avgpu_needs Vulkan vulkan/vulkan.h --disable-vulkan
    for avgpu_tool in glslangValidator spirv-opt; do
        command -v $avgpu_tool >/dev/null || avgpu_needs Vulkan $avgpu_tool --disable-vulkan
    done
fi
if [ "$avgpu_opencl" = yes ]; then
    printf '#include <CL/cl.h>\n' | test_cpp || avgpu_needs OpenCL CL/cl.h --disable-opencl
fi
enabled pthreads || die "ERROR: avgpu needs pthreads."

# "ffmpeg -version" names avgpu's version after FFmpeg's, and after a packager's own.
avgpu_version=$(sed -n 's/^#define AVGPU_VERSION "\(.*\)"/\1/p' "$source_path/tools/gpu/version.h")
extra_version="${extra_version:+$extra_version-}avgpu$avgpu_version"

avgpu_libs=''
if [ "$avgpu_vulkan" = yes ] && [ "$avgpu_shaderc" = yes ]; then
    # Our helpers are read in subshells, because FFmpeg's configure has others of the same names.
    avgpu_libs=$(
        # shellcheck disable=SC2034  # find_shaderc reads it
        build=ffbuild
        cc="$cc $CPPFLAGS $CFLAGS $LDFLAGS"
        . "$source_path/ffbuild/gpu/deps.sh"
        find_shaderc && echo "$shaderc_libs"
    )
fi
if [ -z "$avgpu_libs" ]; then
    avgpu_shaderc=no
fi
# Unlike --extra-libs, these reach the pkg-config file.
avutil_extralibs="$avgpu_libs $libdl_extralibs $avutil_extralibs"

(
    . "$source_path/ffbuild/gpu/common.sh"
    write_if_changed ffbuild/avgpu.mak <<TEXT
AVGPU_ROOT    = $avgpu_root
AVGPU_VULKAN  = $avgpu_vulkan
AVGPU_OPENCL  = $avgpu_opencl
AVGPU_SHADERC = $avgpu_shaderc
TEXT
    # The same settings for C: "NAME = yes" becomes "#define NAME 1".
    sed -n 's/^/#define /; s/= yes$/1/p; s/= no$/0/p' ffbuild/avgpu.mak | tr -s ' ' |
        write_if_changed avgpu_config.h
)

# The tests read their scripts from the build folder.
mkdir -p tests/gpu
[ -e tests/gpu/fate ] || ln -sf "$(cd "$source_path" && pwd)/tests/gpu/fate" tests/gpu/

if [ "$quiet" != yes ]; then
    echo "avgpu: Vulkan $avgpu_vulkan (with a compiler for program_gpu: $avgpu_shaderc), OpenCL $avgpu_opencl"
fi
