# The list of tests. Each runs on every back end, as fate-gpu-BACKEND-NAME; its command is a
# function of the scripts in this folder, or of FFmpeg's fate-run.sh.
# SPDX-License-Identifier: LGPL-2.1-or-later

# Before 9.0, FFmpeg's own references for these are missing or others.
GPU_FEEDBACK      = framecrc -f lavfi -i testsrc2=d=1 \
    -vf "[in][hflipin]feedback=x=0:y=0:w=100:h=100[out][hflipout];[hflipout]hflip_gpu[hflipin]"
GPU_UNSHARP_10BIT = framecrc -pix_fmt yuv420p10le -flags +bitexact $$EXACT \
    -lavfi testsrc2=r=2:d=10,scale,format=yuv420p10,unsharp_gpu=11:11:-1.5:11:11:-1.5,scale

# Compared with tests/ref/NAME, which GEN=1 makes with the CPU filters.
GPU_REF.chain             = main_chain
GPU_REF.yadif-frame       = woven yuv420p yadif_gpu
GPU_REF.yadif-field       = woven yuv422p10 yadif_gpu=send_field:bff
GPU_REF.yadif-nospatial   = woven yuv420p scale_gpu,format=gray16,yadif_gpu=send_field_nospatial
GPU_REF.bwdif-field       = woven yuv420p bwdif_gpu
GPU_REF.bwdif-frame       = woven yuv444p12 bwdif_gpu=send_frame
GPU_REF.w3fdif-complex    = woven yuv420p w3fdif_gpu
GPU_REF.w3fdif-simple     = woven gbrp16 w3fdif_gpu=simple:frame
GPU_REF.convolution-3x3   = woven yuv420p "convolution_gpu=$$SHARPEN:$$SHARPEN:1bias=1.3"
GPU_REF.convolution-7x7   = woven yuv444p16 "convolution_gpu=$$(ones 49):$$(ones 25):$$(ones 31):2mode=row"
GPU_REF.scale-algorithms  = scale_algorithms
GPU_REF.scale-nv12        = woven yuv422p10 scale_gpu=200:-2:flags=bicubic,format=nv12
GPU_REF.scale-unsupported = unsupported_formats
GPU_REF.feedback          = $(GPU_FEEDBACK)
GPU_REF.unsharp-10bit     = $(GPU_UNSHARP_10BIT)
GPU_REF.overlay-alpha     = premultiplied
GPU_REF.broadcast         = broadcast_chain
GPU_REF.rebuild           = rebuilds
GPU_REF.live              = live_input
GPU_REF.differential      = random_cases

# Compared with FFmpeg's own tests/ref/fate/filter-NAME.
GPU_CROP                      = crop_gpu=iw-100:ih-100:100:100
GPU_UPSTREAM.scale200         = as_upstream video_filter scale_gpu=w=200:h=200
GPU_UPSTREAM.scale500         = as_upstream video_filter scale_gpu=w=500:h=500
GPU_UPSTREAM.crop_scale       = as_upstream video_filter $(GPU_CROP),scale_gpu=w=400:h=-1
GPU_UPSTREAM.crop_scale_vflip = as_upstream video_filter $$(crop_scale_vflip scale_gpu crop_gpu vflip_gpu)
GPU_UPSTREAM.scalechroma      = framecrc -flags bitexact -s 352x288 -pix_fmt yuv444p \
    -i tests/data/vsynth1.yuv -pix_fmt yuv420p -sws_flags +bitexact -vf scale_gpu=out_chroma_loc=bottomleft
GPU_UPSTREAM.crop             = as_upstream video_filter $(GPU_CROP)
GPU_UPSTREAM.crop_vflip       = as_upstream video_filter $(GPU_CROP),vflip_gpu
GPU_UPSTREAM.vflip            = as_upstream video_filter vflip_gpu
GPU_UPSTREAM.vflip_crop       = as_upstream video_filter vflip_gpu,$(GPU_CROP)
GPU_UPSTREAM.vflip_vflip      = as_upstream video_filter vflip_gpu,vflip_gpu
GPU_UPSTREAM.pad              = as_upstream video_filter "pad_gpu=iw*1.5:ih*1.5:iw*0.3:ih*0.2"
GPU_UPSTREAM.transpose        = framecrc $$VSYNTH -vf transpose_gpu
GPU_UPSTREAM.unsharp          = framecrc $$VSYNTH -vf unsharp_gpu=11:11:-1.5:11:11:-1.5
ifeq ($(GPU_HOST),9)
GPU_UPSTREAM.feedback-hflip    = $(GPU_FEEDBACK)
GPU_UPSTREAM.unsharp-yuv420p10 = $(GPU_UNSHARP_10BIT)
endif
GPU_UPSTREAM.overlay          = upstream_overlay overlay $$VSYNTH
$(foreach F, rgb yuv420 yuv422 yuv444, $(eval GPU_UPSTREAM.overlay_$F = upstream_overlay overlay_$F))
$(foreach F, nv12 nv21, $(eval GPU_SELF.overlay_$F = overlay_like_yuv420 overlay_$F))
$(foreach F, yuv420p10 yuv422p10 yuv444p10, \
    $(eval GPU_UPSTREAM.overlay_$F = upstream_overlay overlay_$F -pix_fmt $Fle -frames:v 3))

# These judge for themselves.
GPU_SELF.pixfmts-scale = pixfmts_rows scale 200:100 $$(run $(GPU_API)/options list-scale-yuv)
GPU_SELF.pixfmts-crop  = pixfmts_rows crop 100:100:100:100 $$(run $(GPU_API)/options list crop_gpu)
GPU_SELF.pixfmts-pad   = pixfmts_rows pad 500:400:20:20 $$(run $(GPU_API)/options list pad_gpu)
$(foreach F, hflip vflip transpose, \
    $(eval GPU_SELF.pixfmts-$F = pixfmts_rows $F "" $$$$(run $(GPU_API)/options list $F_gpu)))
GPU_SELF.cache         = program_cache
GPU_SELF.no-driver     = no_driver
GPU_SELF.refusals      = refusals
GPU_SELF.program-examples = program_examples $(AVGPU_ROOT)/doc/examples
GPU_SELF.program-cache = program_in_cache $(AVGPU_ROOT)/doc/examples
GPU_SELF.program-errors = program_errors $(AVGPU_ROOT)/doc/examples
GPU_SELF.hardware-round-trips = hardware_round_trips
GPU_SELF.hardware-to-software = hardware_to_software
GPU_SELF.hardware-mixed = hardware_mixed
GPU_SELF.hardware-adoption = hardware_adoption
GPU_SELF.hardware-surfaces = hardware_api surfaces
GPU_SELF.hardware-pool = hardware_api pool
GPU_SELF.trace         = trace_file
$(foreach T, push-pull holding depth commands late-command outliving pinned-limit two-graphs size-change \
             strides cropped ragged-edges gray-to-p010 identity-with-bias, $(eval GPU_SELF.frames-$T = run $(GPU_API)/frames $T))
# FFmpeg's own assertions, where they are on, forbid a frame that is larger than its link.
ifeq ($(shell grep -c 'define ASSERT_LEVEL [12]' config.h),0)
GPU_SELF.frames-larger-frames = run $(GPU_API)/frames larger-frames
endif
$(foreach T, pass-through mixed-branches ladder repeats unequal-branches, \
             $(eval GPU_SELF.residency-$T = run $(GPU_API)/residency $T))
$(foreach T, spellings keeping precompile broken-kernel bad-arguments ordering, \
             $(eval GPU_SELF.context-$T = run $(GPU_API)/context $T))

$(call GPU_TESTS,GPU_REF,$(AVGPU_ROOT)/tests/ref/)
$(call GPU_TESTS,GPU_UPSTREAM,$(SRC_PATH)/tests/ref/fate/filter-)

$(eval $(call GPU_TEST,options,none,option_tables))
$(eval $(call GPU_TEST,scale-formats,none,run $(GPU_API)/options scale-formats))
ifeq ($(AVGPU_VULKAN),yes)
$(eval $(call GPU_TEST,vulkan-validation,vulkan,validation_layer))
endif
ifeq ($(words $(GPU_BACKENDS)),2)
$(eval $(call GPU_TEST,both-agree,none,back_ends_agree))
endif
