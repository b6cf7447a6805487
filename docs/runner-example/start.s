// What dagfuzz's driver needs of Hexagon under Linux: a start, a way to print, and an end.
    .globl _start, dagfuzz_write, dagfuzz_exit
_start:
    call dagfuzz_main

dagfuzz_write:  // (bytes, count)
    r2 = r1
    r1 = r0
    r0 = #1     // standard output
    r6 = #64    // write
    trap0(#1)
    jumpr r31

dagfuzz_exit:
    r0 = #0
    r6 = #93    // exit
    trap0(#1)
