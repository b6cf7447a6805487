"""The bundled LLVM behind the command line of `llc`: a build with assertions for lit to run."""

import sys

from dagfuzz.formats.llc_options import read_arguments
from dagfuzz.llvm import open_compiler
from dagfuzz.model.engine import Detail

arguments = sys.argv[1:]
with open_compiler() as compiler:
    settings = read_arguments(arguments, "", trusted=arguments)
    output = compiler.compile(sys.stdin.read(), settings, Detail.VERDICT)
sys.stderr.write(output.log + "".join(f"\n{said.text}" for said in output.diagnostics))
if "/dev/null" not in arguments:
    sys.stdout.buffer.write(output.code)
sys.exit(bool(output.diagnostics))
