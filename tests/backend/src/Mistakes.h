// The mistakes that -sprout-mistake=NAME plants. Search for a name to see where.
#pragma once
#include "LLVM.h"

namespace llvm {

inline constexpr StringLiteral Mistakes[] = {
    "arg-stores-unchained", "arg-unglued", "bb-operand", "byval-in-sequence", "call-drops-chain",
    "call-entry-chain", "call-no-arg-regs", "glue-reused", "load-drops-chain", "no-regmask",
    "out-entry-chain", "result-unglued", "ret-no-regs", "stack-offset", "stack-offset-zero",
    // These keep the structure, and change a value.
    "branch-always-signed", "not-as-negate", "select-off-by-one", "sh-drops-offset",
    "wrap-drops-offset",
    // Held out: see README.md.
    "copy-reversed", "frame-index-drops-offset", "load-no-sign-extend", "lr-not-saved",
    "select-cc-expanded", "sp-not-reserved", "tail-call-not-cleared",
    // These two leave out what is optional, so the code stays right.
    "no-analyze", "sh-no-memref"};

inline cl::opt<std::string> Mistake("sprout-mistake", cl::desc("The mistake to plant"),
                                    cl::callback([](const std::string &Name) {
                                      if (!is_contained(Mistakes, Name))
                                        reportFatalUsageError(
                                            Twine("Sprout has no mistake named '") + Name + "'");
                                    }));

inline bool planted(StringRef Name) { return Mistake == Name; }

} // namespace llvm
