# Enables FFmpeg's own Vulkan and OpenCL code, which brings hardware frames. Part of configure.
# SPDX-License-Identifier: LGPL-2.1-or-later
# shellcheck shell=sh disable=SC2154  # the settings are configure's

# vulkan_is_recent [OPTION]: whether the headers are as new as FFmpeg needs them.
vulkan_is_recent() {
    printf '#include <vulkan/vulkan.h>\n#if !defined(VK_VERSION_1_4) && VK_HEADER_VERSION < 277\n#error\n#endif\n' |
        $cc "$@" -E - >/dev/null 2>&1
}

# Unpacks Debian's newest Vulkan and SPIR-V headers into $1. They have to be new together, as
# libswscale does not compile with old SPIR-V ones.
fetch_headers() {
    scratch=$(mktemp -d "$build/headers.XXXXXX")
    for suite in stable sid; do
        private_suite deb $suite || continue
        (cd "$scratch" && private_apt apt-get download -qq libvulkan-dev spirv-headers >/dev/null) || continue
        for package in "$scratch"/*.deb; do dpkg-deb -x "$package" "$scratch/root" && rm "$package"; done
        rm -rf "$1" && mv "$scratch/root/usr/include" "$1" && vulkan_is_recent "-I$1" && break
    done
    rm -rf "$scratch"
}

# Before 9.0, FFmpeg's Vulkan filters compile their shaders as they run. Its configure gives up
# unless glslang links in one of these two ways.
glslang_links() {
    for libs in '' '-lOSDependent -lHLSL -lOGLCompiler'; do
        # shellcheck disable=SC2086  # a list of options
        printf '%s\n' '#include <glslang/build_info.h>' '#include <glslang/Include/glslang_c_interface.h>' \
            'int main(void) { return !glslang_initialize_process(); }' |
            $cc -x c - -o "$build/probe" -lglslang -lMachineIndependent $libs -lGenericCodeGen -lSPIRV \
                -lSPIRV-Tools-opt -lSPIRV-Tools -lpthread -lstdc++ -lm 2>/dev/null && rm "$build/probe" && return
    done
    return 1
}

# Prints FFmpeg's options, one on a line.
hardware_options() {
    [ "$opencl" = no ] || echo --enable-opencl
    [ "$vulkan" = yes ] || return 0
    if ! vulkan_is_recent; then
        vulkan_is_recent "-I$build/headers" || fetch_headers "$build/headers"
        if ! vulkan_is_recent "-I$build/headers"; then
            say "warning: the twins will not take Vulkan frames, which need headers of 1.3.277 or later"
            return
        fi
        echo "--extra-cflags=-isystem $build/headers"
    fi
    echo --enable-vulkan
    major=$(cut -d . -f 1 "$build/ffmpeg/RELEASE")
    [ "$major" -ge 9 ] || ! glslang_links || echo --enable-libglslang
    [ "$major" -ge 8 ] || return 0
    echo --glslc=glslangValidator
    # FFmpeg's configure does not notice a compiler that is too old for the codecs made of shaders.
    printf '#version 460\n#extension GL_EXT_spec_constant_composites : require\nvoid main() {}\n' |
        glslangValidator --stdin -S comp -V -o /dev/null >/dev/null ||
        printf '%s\n' --disable-encoder=ffv1_vulkan,prores_ks_vulkan \
            --disable-hwaccel=apv_vulkan,ffv1_vulkan,prores_vulkan,prores_raw_vulkan
}
