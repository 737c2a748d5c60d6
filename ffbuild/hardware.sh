# Enables FFmpeg's own Vulkan and OpenCL code, which hardware frames need. Part of configure.
# SPDX-License-Identifier: LGPL-2.1-or-later
# shellcheck shell=sh disable=SC2154  # the settings are configure's

# vulkan_is_recent [OPTION]: whether the headers are as new as FFmpeg needs them.
vulkan_is_recent() {
    $cc "$@" -E - >/dev/null 2>&1 <<PROGRAM
#include <vulkan/vulkan.h>
#if !defined(VK_VERSION_1_4) && VK_HEADER_VERSION < 277
#error
#endif
PROGRAM
}

# unpack_headers SUITE FOLDER: replaces the folder with that Debian suite's Vulkan and SPIR-V
# headers. Both are taken, because libswscale does not compile with old SPIR-V headers beside new
# Vulkan ones.
unpack_headers() {
    unpack_packages "$1" libvulkan-dev spirv-headers || return 1
    rm -rf "$2"
    mv "$scratch/root/usr/include" "$2"
}

# have_headers_in FOLDER
have_headers_in() {
    vulkan_is_recent "-I$1"
}

# Before 9.0, FFmpeg's Vulkan filters compile their shaders as they run. Its configure gives up
# unless glslang links in one of these two ways.
glslang_links() {
    last_libs='-lGenericCodeGen -lSPIRV -lSPIRV-Tools-opt -lSPIRV-Tools -lpthread -lstdc++ -lm'
    for old_libs in '' '-lOSDependent -lHLSL -lOGLCompiler'; do
        links "-lglslang -lMachineIndependent $old_libs $last_libs" <<PROGRAM && return
#include <glslang/build_info.h>
#include <glslang/Include/glslang_c_interface.h>
int main(void) { return !glslang_initialize_process(); }
PROGRAM
    done
    return 1
}

# FFmpeg's configure does not notice when glslang is too old for the codecs that are made of shaders.
glslang_compiles_codecs() {
    glslangValidator --stdin -S comp -V -o /dev/null >/dev/null <<SHADER
#version 460
#extension GL_EXT_spec_constant_composites : require
void main() {}
SHADER
}

vulkan_options() {
    if ! vulkan_is_recent; then
        headers=$build/headers
        have_headers_in "$headers" || fetch_from_debian unpack_headers have_headers_in "$headers"
        if ! have_headers_in "$headers"; then
            say "warning: the twins will not take Vulkan frames, which need headers of 1.3.277 or later"
            return
        fi
        echo "--extra-cflags=-isystem $headers"
    fi
    echo --enable-vulkan

    major=$(cut -d . -f 1 "$build/ffmpeg/RELEASE")
    if [ "$major" -lt 9 ] && glslang_links; then
        echo --enable-libglslang
    fi
    if [ "$major" -ge 8 ]; then
        echo --glslc=glslangValidator
        if ! glslang_compiles_codecs; then
            echo --disable-encoder=ffv1_vulkan,prores_ks_vulkan
            echo --disable-hwaccel=apv_vulkan,ffv1_vulkan,prores_vulkan,prores_raw_vulkan
        fi
    fi
}

# Prints FFmpeg's options, one on a line.
hardware_options() {
    if [ "$opencl" = yes ]; then
        echo --enable-opencl
    fi
    if [ "$vulkan" = yes ]; then
        vulkan_options
    fi
}
