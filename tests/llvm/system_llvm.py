"""Compiles with the bundled compiler's set-up, but on the library that `llc-22` itself uses.

A program, since LLVM's options are global: `system_llvm.py RUN-LINE < IR > ASSEMBLY`.
"""

import ctypes
import sys

from dagfuzz.formats.llc_options import llvm_options
from dagfuzz.formats.run_line import read_run_line
from dagfuzz.llvm.worker.codegen import CodeGenerator
from dagfuzz.llvm.worker.protocol import CompileJob

BACK_ENDS = "X86 AArch64 ARM RISCV PowerPC SystemZ Mips LoongArch Sparc Hexagon AMDGPU NVPTX"
BACK_ENDS += " WebAssembly AVR BPF Lanai MSP430 VE XCore"

if __name__ == "__main__":
    library = ctypes.CDLL("libLLVM.so.22.1")
    for back_end in BACK_ENDS.split():
        for part in ("TargetInfo", "Target", "TargetMC", "AsmPrinter"):
            library[f"LLVMInitialize{back_end}{part}"]()
    settings = read_run_line(sys.argv[1])
    words = [word.encode() for word in ("llc", "-argext-abi-check=0", *llvm_options(settings))]
    library.LLVMParseCommandLineOptions(len(words), (ctypes.c_char_p * len(words))(*words), b"")
    generator = CodeGenerator(
        lambda name: ctypes.cast(library[name.decode()], ctypes.c_void_p).value
    )
    sys.stdout.buffer.write(
        generator.compile(CompileJob(sys.stdin.read(), settings, 0, False)).code
    )
