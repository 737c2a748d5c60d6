# The avgpu program, the examples and the manual. Included at the end of FFmpeg's fftools/Makefile,
# where this folder is tools/gpu.
# SPDX-License-Identifier: LGPL-2.1-or-later

include ffbuild/avgpu.mak

# FFmpeg 7.1 has no such function.
LINK ?= $(LD) $(1)

GPU_TOOL      = avgpu$(EXESUF)
GPU_TOOL_OBJS = $(patsubst $(SRC_PATH)/%.c,%.o,$(wildcard $(SRC_PATH)/tools/gpu/*.c))
GPU_EXAMPLES  = $(patsubst $(SRC_PATH)/%.c,%,$(wildcard $(SRC_PATH)/doc/gpu/examples/*.c))
ifndef CONFIG_OPENCL
GPU_EXAMPLES := $(filter-out %/own_device,$(GPU_EXAMPLES))
endif
GPU_MANUAL    = $(DOCDIR)/avgpu
GPU_LINK      = $(call LINK,$(LDFLAGS) $(LDEXEFLAGS) $(LD_O) $(filter %.o,$^) $(FF_EXTRALIBS))

$(GPU_TOOL): $(GPU_TOOL_OBJS) $(FF_DEP_LIBS)
	$(GPU_LINK)
$(GPU_EXAMPLES): %: %.o $(FF_DEP_LIBS)
	$(GPU_LINK)

tools/gpu/explain.o: CPPFLAGS += -DFFMPEG_SUFFIX=\"$(PROGSSUF)$(EXESUF)\"
$(GPU_TOOL_OBJS): | tools/gpu
$(GPU_EXAMPLES:=.o): | doc/gpu/examples
OUTDIRS += tools/gpu doc/gpu/examples
-include $(wildcard $(GPU_TOOL_OBJS:.o=.d) $(GPU_EXAMPLES:=.d))

ifdef CONFIG_AVFILTER
all: $(GPU_TOOL)
install: install-gpu-tool install-gpu-manual
endif

install-gpu-tool: $(GPU_TOOL)
	$(Q)mkdir -p "$(BINDIR)"
	$(INSTALL) -m 755 $< "$(BINDIR)"

install-gpu-manual: $(AVGPU_ROOT)/README.md
	$(Q)mkdir -p "$(GPU_MANUAL)/doc/examples"
	$(INSTALL) -m 644 $< $(AVGPU_ROOT)/LICENSE "$(GPU_MANUAL)"
	$(INSTALL) -m 644 $(wildcard $(SRC_PATH)/doc/gpu/*.*) "$(GPU_MANUAL)/doc"
	$(INSTALL) -m 644 $(wildcard $(addprefix $(SRC_PATH)/doc/gpu/examples/*.,c h kernel)) "$(GPU_MANUAL)/doc/examples"

uninstall: uninstall-gpu

uninstall-gpu:
	$(RM) "$(BINDIR)/$(GPU_TOOL)"
	$(RM) -r "$(GPU_MANUAL)"

# FFmpeg's own rules clean only the folders that they know.
GPU_OBJECT_FOLDERS = $(wildcard libavfilter/gpu libavutil/gpu tests/gpu tools/gpu doc/gpu)

clean::
	$(RM) $(GPU_TOOL) $(GPU_EXAMPLES) $(GPU_PROGRAMS)
	$(RM) -r libavfilter/gpu/embedded
	$(Q)$(foreach D,$(GPU_OBJECT_FOLDERS),find $D \( -name '*.[od]' -o -name '*.spirv' \) -delete;)

distclean::
	$(RM) avgpu_config.h ffbuild/avgpu.mak

.PHONY: install-gpu-tool install-gpu-manual uninstall-gpu
