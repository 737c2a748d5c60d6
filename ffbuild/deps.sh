# Finds, names and installs the packages that avgpu needs. Part of configure.
# SPDX-License-Identifier: LGPL-2.1-or-later
# shellcheck shell=sh disable=SC2154  # the settings are configure's

have_header() {
    printf '#include <%s>\n' "$1" | $cc -E - >/dev/null 2>&1
}

# links LIBRARIES: whether the C program on standard input links with those linker options. Some
# linkers, such as mold, accept a shared library with undefined symbols, so the program is also run.
# Only that error counts, because a cross-compiled program cannot run at all.
links() {
    # shellcheck disable=SC2086  # a list of options
    $cc -x c - -o "$build/probe" $1 2>/dev/null || return 1
    loader_messages=$(LD_BIND_NOW=1 "$build/probe" 2>&1 || :)
    rm -f "$build/probe"
    case $loader_messages in
    *'undefined symbol'*) return 1 ;;
    esac
}

# Sets shaderc_libs. The static libraries are for Debian 12, whose shared library is incomplete.
find_shaderc() {
    static_libs='-lshaderc_combined -lglslang -lMachineIndependent -lOSDependent -lOGLCompiler'
    static_libs="$static_libs -lGenericCodeGen -lSPIRV -lSPIRV-Tools-opt -lSPIRV-Tools"
    static_libs="$static_libs -lstdc++ -lm -lpthread"
    for shaderc_libs in -lshaderc_shared -lshaderc "$static_libs"; do
        links "$shaderc_libs" <<PROGRAM && return
#include <shaderc/shaderc.h>
int main(void) { return !shaderc_compiler_initialize(); }
PROGRAM
    done
    shaderc_libs=''
    return 1
}

any_exists() {
    for file; do
        [ ! -e "$file" ] || return 0
    done
    return 1
}

have_library() {
    any_exists /usr/lib*/"$1"* /usr/lib/*/"$1"*
}

have_clang_sanitizers() {
    have clang && any_exists "$(clang -print-resource-dir)"/lib/*/libclang_rt.asan*.a
}

# The library is checked too, because removing the package leaves its file in /etc.
have_pocl() {
    [ -e /etc/OpenCL/vendors/pocl.icd ] && have_library libpocl.so.
}

# require PACKAGE TEST...: notes the package as missing unless TEST succeeds. The build cannot do
# without it.
require() {
    package=$1
    shift
    "$@" || missing_required="$missing_required $package"
}

# recommend PACKAGE TEST...: the same for a package without which a feature or a check is left out.
recommend() {
    package=$1
    shift
    "$@" || missing_optional="$missing_optional $package"
}

# Sets missing_required and missing_optional, in which a space precedes each name, and shaderc_libs.
find_missing_packages() {
    missing_required=''
    missing_optional=''
    shaderc_libs=''
    require gcc have "${cc%% *}"
    require libc6-dev have_header stdio.h
    require make have make
    require pkg-config have pkg-config
    require xz-utils have xz
    require zlib1g-dev have_header zlib.h
    case $(uname -m) in
    x86_64 | i?86) require nasm have nasm ;;
    esac
    if [ "$vulkan" = yes ]; then
        require libvulkan-dev have_header vulkan/vulkan.h
        require glslang-tools have glslangValidator
        require spirv-tools have spirv-opt
        if [ "$shaderc" = yes ]; then
            recommend libshaderc-dev have_header shaderc/shaderc.h
            recommend 'g++ glslang-dev' find_shaderc
        fi
        recommend mesa-vulkan-drivers any_exists /usr/share/vulkan/icd.d/lvp_icd*.json
        recommend vulkan-validationlayers any_exists \
            /usr/share/vulkan/explicit_layer.d/VkLayer_khronos_validation.json
    fi
    if [ "$opencl" = yes ]; then
        require ocl-icd-opencl-dev have_header CL/cl.h
        recommend ocl-icd-libopencl1 have_library libOpenCL.so.1
        recommend pocl-opencl-icd have_pocl
        recommend oclgrind have oclgrind
    fi
    if [ "$minimal" = no ]; then
        for_each_library recommend_library
    fi
    recommend ca-certificates any_exists /etc/ssl/certs/ca-certificates.crt /etc/pki/tls/certs
    recommend curl have curl
    recommend clang have clang
    recommend libclang-rt-dev have_clang_sanitizers
    recommend clang-format have clang-format
    recommend clang-tidy have clang-tidy
    recommend shellcheck have shellcheck
    recommend flake8 have flake8
    recommend mypy have mypy
    recommend python3-numpy any_exists /usr/lib*/python3*/*-packages/numpy
    recommend parallel have parallel
    if have apt-get; then
        recommend dpkg-dev have dpkg-shlibdeps
    fi
}

as_root() {
    if [ "$(id -u)" = 0 ]; then
        "$@"
    else
        have sudo && sudo "$@"
    fi
}

apt_install() {
    as_root env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y --no-install-recommends "$@" >>"$install_log" 2>&1
}

# Installs as many of the missing packages as it can. The caller finds out which remain.
install_packages() {
    say "Installing:$missing_required$missing_optional"
    if ! as_root apt-get update >"$install_log"; then
        say "warning: apt-get update failed; using the package lists that are there"
    fi
    # shellcheck disable=SC2086  # lists of names
    set -- $missing_required $missing_optional
    if apt_install "$@"; then
        return
    fi
    # apt-get installs nothing if one package cannot be had, as oclgrind on Debian 13.
    say "apt-get could not install them together; trying them one by one"
    for package; do
        apt_install "$package" || say "warning: apt-get could not install $package"
    done
}

# Installs packages if --install-deps was given, and names those that are missing then. Only a
# required package stops configure.
check_dependencies() {
    install_log=$build/install.log
    find_missing_packages
    if [ -z "$missing_required$missing_optional" ]; then
        return
    fi

    if ! have apt-get; then
        advice="these are Debian's names; install your system's equivalents"
    elif [ "$install_deps" = no ]; then
        advice='./configure --install-deps installs them'
    elif ! as_root true; then
        advice='--install-deps needs root or sudo to install them'
    else
        install_packages
        find_missing_packages
        advice="apt-get did not provide them; see $install_log"
    fi

    if [ -n "$missing_optional" ]; then
        say "Optional packages that are missing:$missing_optional ($advice)"
    fi
    if [ -n "$missing_required" ]; then
        die "missing packages:$missing_required ($advice)"
    fi
}
