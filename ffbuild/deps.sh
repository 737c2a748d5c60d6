# Finds, names and installs the packages that avgpu needs. Part of configure.
# SPDX-License-Identifier: LGPL-2.1-or-later
# shellcheck shell=sh disable=SC2154  # the settings are configure's

have_header() {
    printf '#include <%s>\n' "$1" | $cc -E - >/dev/null 2>&1
}

# Sets shaderc_libs. Debian 12's shared library does not link, so the static ones come last.
find_shaderc() {
    static='-lglslang -lMachineIndependent -lOSDependent -lOGLCompiler -lGenericCodeGen -lSPIRV'
    for shaderc_libs in -lshaderc_shared -lshaderc \
        "-lshaderc_combined $static -lSPIRV-Tools-opt -lSPIRV-Tools -lstdc++ -lm -lpthread"; do
        # shellcheck disable=SC2086  # a list of options
        printf '#include <shaderc/shaderc.h>\nint main(void) { return !shaderc_compiler_initialize(); }\n' |
            $cc -x c - -o "$build/probe" $shaderc_libs 2>/dev/null && rm "$build/probe" && return
    done
    shaderc_libs='' && return 1
}

any_exists() {
    for file; do [ -e "$file" ] && return; done
    return 1
}

have_clang_sanitizers() {
    have clang && any_exists "$(clang -print-resource-dir)"/lib/*/libclang_rt.asan*.a
}

# Removing the package leaves its file in /etc.
have_pocl() {
    any_exists /etc/OpenCL/vendors/pocl.icd && any_exists /usr/lib*/libpocl.so.* /usr/lib/*/libpocl.so.*
}

# need|want PACKAGE TEST...: the build fails without what it needs, and merely does less
# without what it wants.
need() { package=$1 && shift && "$@" || needed="$needed $package"; }
want() { package=$1 && shift && "$@" || wanted="$wanted $package"; }

survey_packages() {
    needed='' wanted='' shaderc_libs=''
    need gcc have "${cc%% *}"
    need libc6-dev have_header stdio.h
    need make have make
    need pkg-config have pkg-config
    need xz-utils have xz
    need zlib1g-dev have_header zlib.h
    case $(uname -m) in x86_64 | i?86) need nasm have nasm ;; esac
    if [ "$vulkan" = yes ]; then
        need libvulkan-dev have_header vulkan/vulkan.h
        need glslang-tools have glslangValidator
        if [ "$shaderc" = yes ]; then
            want libshaderc-dev have_header shaderc/shaderc.h
            want 'g++ glslang-dev spirv-tools' find_shaderc
        fi
        want mesa-vulkan-drivers any_exists /usr/share/vulkan/icd.d/lvp_icd*.json
        want vulkan-validationlayers any_exists \
            /usr/share/vulkan/explicit_layer.d/VkLayer_khronos_validation.json
    fi
    if [ "$opencl" = yes ]; then
        need ocl-icd-opencl-dev have_header CL/cl.h
        want ocl-icd-libopencl1 any_exists /usr/lib*/libOpenCL.so.1 /usr/lib/*/libOpenCL.so.1
        want pocl-opencl-icd have_pocl
        want oclgrind have oclgrind
    fi
    [ "$minimal" = yes ] || want libx264-dev have_header x264.h
    want ca-certificates any_exists /etc/ssl/certs/ca-certificates.crt /etc/pki/tls/certs
    want curl have curl
    want clang have clang
    want libclang-rt-dev have_clang_sanitizers
    want clang-format have clang-format
    want clang-tidy have clang-tidy
    want shellcheck have shellcheck
    want parallel have parallel
}

as_root() {
    if [ "$(id -u)" = 0 ]; then
        "$@"
    else
        have sudo || die "--install-deps needs root or sudo, to install:$needed$wanted"
        sudo "$@"
    fi
}

install_packages() {
    say "Installing:$needed$wanted"
    log=$build/install.log
    as_root apt-get update >"$log" || say "warning: apt-get update failed; using the lists at hand"
    # shellcheck disable=SC2086  # lists of names
    as_root env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y --no-install-recommends $needed $wanted >>"$log" ||
        die "apt-get could not install them; see $log"
}

check_dependencies() {
    survey_packages
    if [ "$install_deps" = yes ] && [ -n "$needed$wanted" ] && have apt-get; then
        install_packages
        survey_packages
    fi
    have apt-get && advice='./configure --install-deps installs them' ||
        advice="these are Debian's names; install your system's equivalents"
    [ -z "$needed" ] || die "missing packages:$needed ($advice)"
    [ -z "$wanted" ] || say "Optional packages that are missing:$wanted ($advice)"
}
