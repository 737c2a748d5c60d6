# Tests of whole ffmpeg commands, each compared with its CPU form.
# SPDX-License-Identifier: LGPL-2.1-or-later

GPU_COMMANDS = tests/gpu/commands/commands

$(GPU_COMMANDS): $(filter tests/gpu/commands/%,$(GPU_OBJECTS)) $(FF_STATIC_DEP_LIBS)
	$(call LINK,$(LDFLAGS) $(LDEXEFLAGS) $(LD_O) $(filter %.o,$^) $(FF_STATIC_DEP_LIBS) $(FF_EXTRALIBS))
gpu-test-programs: $(GPU_COMMANDS)
