# make                             builds build/clean/sprout.so
# make MISTAKE=BUG_JMP_ISRETURN    builds build/BUG_JMP_ISRETURN/sprout.so

MISTAKE ?= clean
KNOWN := clean $(sort $(shell grep -ohE 'BUG_[A-Z_]+' td/*.td))
ifeq ($(filter $(MISTAKE),$(KNOWN)),)
$(error The .td files have no mistake named '$(MISTAKE)'. They have: $(KNOWN))
endif

OUT := build/$(MISTAKE)
CXX := clang++-22 $(shell llvm-config-22 --cxxflags) -fPIC -O0 -DNDEBUG -w
TBLGEN := llvm-tblgen-22 -I td -I $(shell llvm-config-22 --includedir) td/Sprout.td
# No mistake changes these, so every build shares them.
SHARED := $(addprefix build/SproutGen,RegisterInfo.inc SubtargetInfo.inc AsmWriter.inc)

.DELETE_ON_ERROR:

# All the sources are compiled as one, so that LLVM's templates are instantiated once.
$(OUT)/sprout.so: $(wildcard src/*) $(OUT)/SproutGenInstrInfo.inc $(OUT)/SproutGenDAGISel.inc \
		$(SHARED) build/LLVM.pch
	printf '#include "%s"\n' src/*.cpp | $(CXX) -include-pch build/LLVM.pch -I $(OUT) -I build \
		-x c++ - -shared -o $@ $(shell llvm-config-22 --ldflags) -lLLVM

build/LLVM.pch: src/LLVM.h | $(OUT)
	$(CXX) -fpch-instantiate-templates -x c++-header $< -o $@

$(OUT)/SproutGenInstrInfo.inc: td/*.td | $(OUT)
	$(TBLGEN) -D$(MISTAKE) -gen-instr-info -o $@
$(OUT)/SproutGenDAGISel.inc: td/*.td | $(OUT)
	$(TBLGEN) -D$(MISTAKE) -gen-dag-isel -o $@
build/SproutGenRegisterInfo.inc: td/*.td | $(OUT)
	$(TBLGEN) -gen-register-info -o $@
build/SproutGenSubtargetInfo.inc: td/*.td | $(OUT)
	$(TBLGEN) -gen-subtarget -o $@
build/SproutGenAsmWriter.inc: td/*.td | $(OUT)
	$(TBLGEN) -gen-asm-writer -o $@

$(OUT):
	mkdir -p $@
