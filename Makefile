# Run ./configure first. "make help" lists the targets.
# SPDX-License-Identifier: LGPL-2.1-or-later

BUILD ?= build
JOBS  ?= $(shell getconf _NPROCESSORS_ONLN)
TREE   = $(BUILD)/ffmpeg

ifneq ($(filter-out help dist distclean format,$(or $(MAKECMDGOALS),all)),)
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

PROGRAMS = ffmpeg ffprobe avgpu
BACKENDS = $(if $(filter yes,$(AVGPU_VULKAN)),vulkan) $(if $(filter yes,$(AVGPU_OPENCL)),opencl)

# Until a shared build is installed, its programs have to be told where its libraries are.
ifneq ($(shell grep -s '^CONFIG_SHARED=yes' $(TREE)/ffbuild/config.mak),)
LIBRARIES := $(shell cd $(TREE) && printf '%s\n' "$$PWD"/lib*/ | paste -s -d : -)
fate fate-% upstream-fate bench: export LD_LIBRARY_PATH := $(LIBRARIES)$(LD_LIBRARY_PATH:%=:%)
endif

all: prepare
	+@$(COMPILE) all
	@ffbuild/programs $(BUILD) '$(LIBRARIES)' $(PROGRAMS)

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

upstream-fate: all
	+@status=0; for device in $(or $(DEVICES),$(BACKENDS)); do \
	    MAKE='$(MAKE)' JOBS=$(JOBS) tests/upstream/run $(BUILD) $$device $(SAMPLE) $(SEED) || status=1; \
	done; exit $$status

fate-%: test-programs
	+@$(FATE) $@

lint: test-programs
	@tests/lint $(BUILD) $(JOBS) $(FILES)

bench: test-programs
	@$(TREE)/tests/gpu/bench/run $(BUILD)/bench

bench-pack: test-programs
	@tests/bench/pack $(BUILD)

format:
	@tests/lint --format $(FILES)

install: all
	+@$(COMPILE) install
	@echo "Installed in $(DESTDIR)$$(sed -n 's/^prefix=//p' $(TREE)/ffbuild/config.mak)"

uninstall:
	@$(MAKE) -s -C $(TREE) uninstall

deb: all
	@ffbuild/deb $(BUILD)

dist:
	@ffbuild/dist $(BUILD)

clean:
	@$(MAKE) -s -C $(TREE) clean
	@find $(TREE) -name '*.[od]' -exec rm {} +
	@rm -rf $(BUILD)/bin $(BUILD)/demo

distclean:
	@test ! -e $(BUILD)/.avgpu || rm -rf $(BUILD)

help:
	@echo 'make              build BUILD/bin/ffmpeg, ffprobe and avgpu; V=1 shows the commands'
	@echo 'make demo         filter a clip, or INPUT=FILE, and compare with the CPU filters'
	@echo 'make check        make lint and make fate'
	@echo 'make fate         run the tests; GEN=1 rewrites references from the CPU filters'
	@echo 'make fate-list    name the tests, each of which is a target'
	@echo "make upstream-fate run FFmpeg's own tests with the switch on; SAMPLE=N draws N of them"
	@echo 'make lint         run the linters; make format lays the C sources out; both take FILES=LIST'
	@echo 'make bench        time the filters; make bench-pack packs that for another machine'
	@echo 'make install      install under --prefix, and DESTDIR if given; make uninstall undoes it'
	@echo 'make deb          pack the programs for Debian as BUILD/avgpu_VERSION_ARCH.deb'
	@echo 'make dist         pack the last commit as BUILD/avgpu-VERSION.tar.xz'
	@echo 'make clean        remove what was compiled; make distclean removes BUILD'
	@echo 'BUILD=DIR chooses the build folder, and JOBS=N the number of parallel jobs.'

.PHONY: all prepare demo test-programs check fate fate-list upstream-fate lint bench bench-pack \
        format install uninstall deb dist clean distclean help
