# Read by ffbuild/graft: the hooks that libavfilter/gpu/noise/originals.h declares.
# SPDX-License-Identifier: LGPL-2.1-or-later
# shellcheck shell=sh

for original in boxblur deband hqdn3d nlmeans; do
    edit libavfilter/vf_$original.c
    append "#include \"gpu_$original.h\""
    end
done
