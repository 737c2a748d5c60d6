# Run ./configure first. "make help" lists the targets.
# SPDX-License-Identifier: LGPL-2.1-or-later

BUILD ?= build
JOBS  ?= $(shell getconf _NPROCESSORS_ONLN)
TREE   = $(BUILD)/ffmpeg

ifneq ($(filter-out help distclean format,$(or $(MAKECMDGOALS),all)),)
ifeq ($(wildcard $(BUILD)/config.mak),)
$(error $(BUILD)/ is not configured; run ./configure, or name another folder with BUILD=)
endif
include $(BUILD)/config.mak
endif

# FFmpeg's make does the parallel work: with this one's -j if it has any, else on every core.
.NOTPARALLEL:
PARALLEL = $(if $(filter -j%,$(MAKEFLAGS)),,-j$(JOBS))
COMPILE  = MAKE='$(MAKE)' ffbuild/compile $(BUILD) $(PARALLEL)
FATE     = MAKE='$(MAKE)' tests/run $(BUILD) $(PARALLEL)

all: prepare
	+@$(COMPILE) ffmpeg ffprobe
	@mkdir -p $(BUILD)/bin && ln -sf ../ffmpeg/ffmpeg ../ffmpeg/ffprobe $(BUILD)/bin/

prepare:
	@ffbuild/prepare $(BUILD)

demo: export INPUT := $(value INPUT)
demo: all
	@tools/demo $(BUILD)/bin/ffmpeg $(BUILD)/demo "$$INPUT"

test-programs: all
	+@$(COMPILE) gpu-test-programs

check: lint fate

fate: test-programs
	+@$(FATE) fate-gpu

fate-list: prepare
	@$(MAKE) -s -C $(TREE) fate-gpu-list

fate-%: test-programs
	+@$(FATE) $@

lint: test-programs
	@tests/lint $(BUILD) $(JOBS)

bench: test-programs
	@$(TREE)/tests/gpu/bench/run $(BUILD)/bench

bench-pack: test-programs
	@tests/bench/pack $(BUILD)

format:
	@tests/lint --format

clean:
	@$(MAKE) -s -C $(TREE) clean
	@find $(TREE) -name '*.[od]' -exec rm {} +
	@rm -rf $(BUILD)/bin $(BUILD)/demo $(TREE)/libavfilter/gpu/embedded

distclean:
	@test ! -e $(BUILD)/.avgpu || rm -rf $(BUILD)

help:
	@echo 'make              build BUILD/bin/ffmpeg and ffprobe; V=1 shows the commands'
	@echo 'make demo         filter a clip, or INPUT=FILE, and compare with the CPU filters'
	@echo 'make check        make lint and make fate'
	@echo 'make fate         run the tests; GEN=1 rewrites references from the CPU filters'
	@echo 'make fate-list    name the tests, each of which is a target'
	@echo 'make lint         run the linters; make format lays the C sources out'
	@echo 'make bench        time the filters; make bench-pack packs that for another machine'
	@echo 'make clean        remove what was compiled; make distclean removes BUILD'
	@echo 'BUILD=DIR chooses the build folder, and JOBS=N the number of parallel jobs.'

.PHONY: all prepare demo test-programs check fate fate-list lint bench bench-pack format \
        clean distclean help
